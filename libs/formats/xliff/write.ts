import { readDate } from '../dates.js';
import { uniqueIds } from '../unique-ids.js';
import type { Row, Writer } from '../units.js';
import { escapeSpelt, formatAttributes, spellUnwritable } from '../xml/escape.js';
import { CHARACTER_TYPE } from '../xml/inline-read.js';
import { type InlineStyle, writeInline } from '../xml/inline-write.js';
import { DATE_PROPERTY, STATUS_PROPERTY } from './read.js';

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';
const DRAFT_STATE = 'state="needs-review-translation" state-qualifier="mt-suggestion"';

export const XLIFF1_STYLE: InlineStyle = {
  code({ kind, id, native, partnerNative }) {
    const content = escapeSpelt(native);
    if (kind === 'alone') return native ? `<ph id="${id}">${content}</ph>` : `<x id="${id}"/>`;
    if (!native && !partnerNative) return kind === 'open' ? `<g id="${id}">` : '</g>';
    return kind === 'open' ? `<bpt id="${id}">${content}</bpt>` : `<ept id="${id}">${content}</ept>`;
  },
  character: (hex, id) => `<x id="${id}" ctype="${CHARACTER_TYPE}${hex}"/>`,
};

export const codePoint: InlineStyle['character'] = (hex) => `<cp hex="${hex}"/>`;

/**
 * XLIFF 1.2, in UTF-8. A row with no translation gets no `<target>`, and so no state that would still say "new" once
 * someone had typed one in.
 */
export const writeXliff: Writer = async function* (batches, { from, to }) {
  const languages = formatAttributes({ 'source-language': from, 'target-language': to });
  yield (
    `${DECLARATION}<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n` +
    `  <file original="attune" datatype="plaintext"${languages}>\n    <body>\n`
  );
  const idFor = uniqueIds(/./su);
  for await (const rows of batches) yield rows.map((row) => transUnit(row, idFor)).join('');
  yield '    </body>\n  </file>\n</xliff>\n';
};

/** XLIFF 2.1, in UTF-8. */
export const writeXliff2: Writer = async function* (batches, { from, to }) {
  yield (
    `${DECLARATION}<xliff version="2.1" xmlns="urn:oasis:names:tc:xliff:document:2.0" ` +
    `xmlns:mda="urn:oasis:names:tc:xliff:metadata:2.0"${formatAttributes({ srcLang: from, trgLang: to })}>\n` +
    '  <file id="f1" xml:space="preserve">\n'
  );
  const idFor = uniqueIds(/^[\w.:-]+$/);
  let isEmpty = true;
  for await (const rows of batches) {
    isEmpty &&= rows.length === 0;
    yield rows.map((row) => unit(row, idFor)).join('');
  }
  // A file must have a unit or a group.
  yield `${isEmpty ? '    <group id="g1"/>\n' : ''}  </file>\n</xliff>\n`;
};

type IdMaker = ReturnType<typeof uniqueIds>;

/** A row whose own id cannot be the unit's keeps it in `nameAttribute`. */
function identity(row: Row, idFor: IdMaker, nameAttribute: string): string {
  const own = row.id && spellUnwritable(row.id);
  const id = idFor(own);
  return formatAttributes({ id, [nameAttribute]: id === own ? undefined : own });
}

function properties(row: Row): [string, string][] {
  const all = [
    [DATE_PROPERTY, readDate(row.changedAt)],
    [STATUS_PROPERTY, row.status],
  ];
  return all.filter((property): property is [string, string] => property[1] !== undefined);
}

function transUnit(row: Row, idFor: IdMaker): string {
  const { source, target } = writeInline(row, XLIFF1_STYLE);
  const contexts = properties(row).map(
    ([type, value]) => `<context context-type="${type}">${value}</context>`,
  );
  return element(3, `trans-unit${identity(row, idFor, 'resname')} xml:space="preserve"`, [
    `<source>${source}</source>`,
    target && `<target ${row.isDraft ? DRAFT_STATE : 'state="translated"'}>${target}</target>`,
    contexts.length > 0 && `<context-group purpose="information">${contexts.join('')}</context-group>`,
    row.note && `<note>${escapeSpelt(row.note)}</note>`,
  ]);
}

function unit(row: Row, idFor: IdMaker): string {
  const references = new Map<string, string>();
  const refer = (native: string) => {
    if (native && !references.has(native)) references.set(native, `d${references.size + 1}`);
    return references.get(native);
  };
  const { source, target } = writeInline(row, {
    code({ kind, id, native, partnerNative }) {
      if (kind === 'alone') return `<ph${formatAttributes({ id, dataRef: refer(native) })}/>`;
      if (kind === 'close') return '</pc>';
      return `<pc${formatAttributes({ id, dataRefStart: refer(native), dataRefEnd: refer(partnerNative) })}>`;
    },
    character: codePoint,
  });
  const data = [...references].map(([native, id]) => `<data id="${id}">${escapeSpelt(native)}</data>`);
  const metas = properties(row).map(([type, value]) => `<mda:meta type="${type}">${value}</mda:meta>`);
  return element(2, `unit${identity(row, idFor, 'name')}`, [
    metas.length > 0 && `<mda:metadata><mda:metaGroup>${metas.join('')}</mda:metaGroup></mda:metadata>`,
    row.note && `<notes><note>${escapeSpelt(row.note)}</note></notes>`,
    data.length > 0 && `<originalData>${data.join('')}</originalData>`,
    target ? `<segment state="${row.isDraft ? 'initial' : 'translated'}">` : '<segment>',
    `  <source>${source}</source>`,
    target && `  <target>${target}</target>`,
    '</segment>',
  ]);
}

/** An element with each of the given lines inside it. */
function element(depth: number, startTag: string, lines: readonly (string | false | undefined)[]): string {
  const indent = '  '.repeat(depth);
  const content = lines.map((line) => (line ? `${indent}  ${line}\n` : '')).join('');
  return `${indent}<${startTag}>\n${content}${indent}</${startTag.split(' ', 1)[0]}>\n`;
}
