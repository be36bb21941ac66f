import { attuneVersion } from '../../foundation/installation.js';
import { readDate } from '../dates.js';
import type { Row, Writer } from '../units.js';
import { escapeSpelt, formatAttributes, spellUnwritable } from '../xml/escape.js';
import { CHARACTER_TYPE } from '../xml/inline-read.js';
import { type InlineStyle, writeInline } from '../xml/inline-write.js';
import { STATUS_PROPERTY } from './read.js';

const STYLE: InlineStyle = {
  code({ kind, id, native }) {
    const content = escapeSpelt(native);
    if (kind === 'open') return `<bpt i="${id}" x="${id}">${content}</bpt>`;
    return kind === 'close' ? `<ept i="${id}">${content}</ept>` : `<ph x="${id}">${content}</ph>`;
  },
  character: (hex) => `<ph type="${CHARACTER_TYPE}${hex}"/>`,
};

/** TMX 1.4b, in UTF-8. */
export const writeTmx: Writer = async function* (batches, { from, to }) {
  const header = formatAttributes({
    creationtool: 'Attune',
    creationtoolversion: attuneVersion,
    segtype: 'sentence',
    'o-tmf': 'Attune',
    adminlang: 'en',
    srclang: from,
    datatype: 'unknown',
  });
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n  <header${header}/>\n  <body>\n`;
  const [source, target] = [from, to].map((language) => `<tuv${formatAttributes({ 'xml:lang': language })}>`);
  for await (const rows of batches) yield rows.map((row) => unitOf(row, source!, target!)).join('');
  yield '  </body>\n</tmx>\n';
};

function unitOf(row: Row, sourceTag: string, targetTag: string): string {
  const { source, target } = writeInline(row, STYLE);
  const attributes = formatAttributes({
    tuid: row.id && spellUnwritable(row.id),
    changedate: readDate(row.changedAt)?.replace(/[-:]|\.\d+/g, ''),
  });
  const status = row.status ? `<prop type="${STATUS_PROPERTY}">${row.status}</prop>` : '';
  return (
    `    <tu${attributes}>\n` +
    (row.note ? `      <note>${escapeSpelt(row.note)}</note>\n` : '') +
    `      ${sourceTag}<seg>${source}</seg></tuv>\n` +
    `      ${targetTag}${status}<seg>${target}</seg></tuv>\n` +
    '    </tu>\n'
  );
}
