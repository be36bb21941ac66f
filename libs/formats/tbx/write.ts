import type { TermStatus } from '../../foundation/terms.js';
import { readDate } from '../dates.js';
import { withoutMarkers } from '../markers.js';
import { uniqueIds } from '../unique-ids.js';
import type { Row, Writer } from '../units.js';
import { escapeSpelt, formatAttributes } from '../xml/escape.js';
import { ID_CATEGORY, KEEP_COMMENT } from './read.js';

const STATUS_NOTES: Record<TermStatus, string> = {
  preferred: '<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote>',
  admitted: '<termNote type="administrativeStatus">admittedTerm-admn-sts</termNote>',
  forbidden: '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>',
  keep: `<termNote type="transferComment">${KEEP_COMMENT}</termNote>`,
};

/** TBX 2 (ISO 30042:2008), in UTF-8, with one entry for each row. A term cannot hold inline codes. */
export const writeTbx: Writer = async function* (batches, { from, to }) {
  yield (
    '<?xml version="1.0" encoding="UTF-8"?>\n' +
    `<martif type="TBX"${formatAttributes({ 'xml:lang': from })}>\n` +
    '  <martifHeader><fileDesc><sourceDesc><p>Attune</p></sourceDesc></fileDesc></martifHeader>\n' +
    '  <text>\n    <body>\n'
  );
  const idFor = uniqueIds(/^[A-Za-z_][\w.-]*$/);
  for await (const rows of batches) yield rows.map((row) => entryOf(row, idFor(row.id), from, to)).join('');
  yield '    </body>\n  </text>\n</martif>\n';
};

function entryOf(row: Row, id: string, from: string, to: string): string {
  const date = readDate(row.changedAt);
  const status = row.status ? STATUS_NOTES[row.status] : '';
  const lines = [
    row.id !== undefined && row.id !== id && `<admin type="${ID_CATEGORY}">${escapeField(row.id)}</admin>`,
    row.note && `<note>${escapeSpelt(row.note)}</note>`,
    date &&
      `<transacGrp><transac type="transactionType">modification</transac><date>${date}</date></transacGrp>`,
    languageSet(from, withoutMarkers(row.source, row.sourceCodes), ''),
    languageSet(to, withoutMarkers(row.target, row.targetCodes), status),
  ];
  const content = lines.map((line) => (line ? `        ${line}\n` : '')).join('');
  return `      <termEntry id="${id}">\n${content}      </termEntry>\n`;
}

function languageSet(language: string, term: string, notes: string): string {
  const attributes = formatAttributes({ 'xml:lang': language });
  return `<langSet${attributes}><tig><term>${escapeField(term)}</term>${notes}</tig></langSet>`;
}

/** TBX has no `xml:space`, so a bare line break would be taken for the file's layout. */
function escapeField(text: string): string {
  return escapeSpelt(text).replaceAll('\n', '<hi>\n</hi>');
}
