import { isMadeUp, madeUpId, Repeats } from '../unique-ids.js';
import type { Row, Writer } from '../units.js';
import { spellUnwritable } from '../xml/escape.js';
import { formatExtras, isExtras } from './extras.js';
import { pluralRuleFor } from './plural-forms.js';
import { formatField } from './strings.js';

/** A gettext catalogue in UTF-8. A row's id is its `msgctxt`. */
export const writePo: Writer = async function* (batches, { from, to }) {
  const rule = pluralRuleFor(to);
  const header = [
    'Project-Id-Version: Attune',
    `Language: ${to.replaceAll('-', '_')}`,
    'MIME-Version: 1.0',
    'Content-Type: text/plain; charset=UTF-8',
    'Content-Transfer-Encoding: 8bit',
    ...(rule ? [`Plural-Forms: ${rule.header}`] : []),
    `X-Source-Language: ${from.replaceAll('-', '_')}`,
  ];
  yield `msgid ""\n${formatField('msgstr', `${header.join('\n')}\n`)}\n`;

  const repeats = new Repeats();
  let number = 0;
  /** gettext refuses two entries with the same context and source, and takes an empty source for the header. */
  const contextOf = ({ id, source }: Row) => {
    number++;
    const isTaken =
      (id === undefined ? source === '' : isMadeUp(id.slice(id.lastIndexOf('|') + 1))) ||
      repeats.add(JSON.stringify([id, source]));
    if (!isTaken) return id;
    return id === undefined ? madeUpId(number) : `${id}|${madeUpId(number)}`;
  };
  for await (const rows of batches) yield rows.map((row) => entryOf(row, contextOf(row))).join('');
};

function entryOf(row: Row, context: string | undefined): string {
  const notes = row.note ? spellUnwritable(row.note).replaceAll('\r', '_x000D_').split('\n') : [];
  const lines = notes.map((line) => `#. ${line}`);
  // The reader takes the first comment of this form, so a note that looks like one comes after the real one.
  if (row.sourceCodes || row.targetCodes || row.changedAt || row.status || lines.some(isExtras)) {
    const hasOwnCodes = row.target !== '' && row.sourceCodes;
    lines.unshift(formatExtras({ ...row, targetCodes: row.targetCodes ?? (hasOwnCodes ? {} : undefined) }));
  }
  if (row.isDraft) lines.push('#, fuzzy');
  if (context !== undefined) lines.push(formatField('msgctxt', context));
  lines.push(formatField('msgid', row.source), formatField('msgstr', row.target));
  return `\n${lines.join('\n')}\n`;
}
