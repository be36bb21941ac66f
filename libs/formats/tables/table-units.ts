import type { TermStatus } from '../../foundation/terms.js';
import { readDate } from '../dates.js';
import type { Shape, Skip, Unit, Variant } from '../units.js';
import type { Layout } from './layout.js';
import { isBlank, type TableRecord } from './records.js';
import { isTicked, isUnapproved, statusOf } from './term-status.js';

/** The units of a table's rows. The header, its repeats and a title above it give none. */
export function unitsOf(records: readonly TableRecord[], layout: Layout, shape: Shape): Unit[] {
  const { header, texts } = layout;
  const units: Unit[] = [];
  for (const record of records) {
    const { line, cells } = record;
    if (header && line < header.line) {
      if (cells.filter((cell) => !isBlank(cell)).length > 1)
        units.push({
          line,
          variants: [],
          skip: { reason: 'notTranslatable', detail: 'the row is above the header' },
        });
    } else if (!header || !(line === header.line || (texts.length > 1 && repeats(cells, header, texts)))) {
      units.push(unitOf(record, layout, shape));
    }
  }
  return units;
}

function repeats(cells: string[], header: TableRecord, texts: Layout['texts']): boolean {
  return texts.every(({ column }) => cells[column] === header.cells[column]);
}

export function unitOf(record: TableRecord, layout: Layout, shape: Shape): Unit {
  const { line, cells } = record;
  const { id, note, changedAt, sourceLanguage, targetLanguage } = layout.details;
  const detail = (column: number | undefined) =>
    column === undefined || isBlank(cells[column]) ? undefined : cells[column];
  const variants = layout.texts.map(({ column, language }, at): Variant => ({
    language: language ?? detail(at === 0 ? sourceLanguage : targetLanguage),
    text: cells[column] ?? '',
  }));
  const unit: Unit = {
    line,
    variants,
    id: detail(id),
    note: detail(note),
    changedAt: readDate(detail(changedAt)),
  };
  const fault = faultOf(record, layout, shape);
  if (fault) return { ...unit, skip: malformed(fault) };
  if (shape === 'terms') return asTerms(unit, cells, layout);
  if (statusIn(cells, layout) === 'forbidden') for (const variant of variants) variant.status = 'forbidden';
  return unit;
}

function statusIn(cells: string[], { details }: Layout): TermStatus | undefined {
  const cell = (column: number | undefined) => (column === undefined ? '' : (cells[column] ?? ''));
  if (isTicked(cell(details.forbidden))) return 'forbidden';
  return isTicked(cell(details.keep)) ? 'keep' : statusOf(cell(details.status));
}

function faultOf({ cells, faults }: TableRecord, { texts, width }: Layout, shape: Shape): string | undefined {
  if (faults) {
    const fault =
      width === undefined ? texts.map(({ column }) => faults.get(column)).find(Boolean) : faults.get(0);
    if (fault) return fault;
  }
  if (width === undefined || cells.length === width) return undefined;
  if (cells.length === 1 && texts.length > 1 && (shape === 'pairs' || shape === 'terms'))
    return 'found one column where the table has more';
  if (cells.length < width) return undefined;
  const lastText = Math.max(...texts.map(({ column }) => column));
  return cells.slice(lastText + 1).every(isBlank)
    ? undefined
    : `found ${cells.length} columns where the table has ${width}; a text that holds the delimiter needs quotes`;
}

/** A status is the row's, whichever way it is read. A list of one column is of names to keep. */
function asTerms(unit: Unit, cells: string[], layout: Layout): Unit {
  const [source, ...targets] = unit.variants as [Variant, ...Variant[]];
  const status = statusIn(cells, layout);
  const stated = cells[layout.details.status ?? -1] ?? '';
  if (!status && !isBlank(stated)) {
    const word = JSON.stringify(stated.slice(0, 30));
    if (isUnapproved(stated))
      return { ...unit, skip: { reason: 'unfinished', detail: `its status is ${word}` } };
    return { ...unit, skip: malformed(`the status ${word} is not preferred, admitted, forbidden or keep`) };
  }
  if (targets.length === 0) return { ...unit, variants: [source, { text: source.text, status: 'keep' }] };
  const name = unit.variants.find(({ text }) => !isBlank(text))?.text ?? '';
  const variants = unit.variants.map((variant) => ({ ...variant, status }));
  if (status === 'keep') for (const variant of variants) if (isBlank(variant.text)) variant.text = name;
  // A column for synonyms is mostly empty.
  const seen = new Set<string>();
  const isNeeded = ({ language, text }: Variant, at: number) => {
    const side = language ?? (at === 0 ? 'source' : 'target');
    const isFirst = !seen.has(side);
    seen.add(side);
    return isFirst || !isBlank(text);
  };
  return { ...unit, variants: variants.filter(isNeeded) };
}

function malformed(detail: string): Skip {
  return { reason: 'malformed', detail };
}
