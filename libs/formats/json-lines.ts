import { InputError } from '../foundation/errors.js';
import { linesOf } from './lines.js';
import { MAX_COLUMNS } from './limits.js';
import type { Codes } from './markers.js';
import { readHeader } from './tables/header.js';
import { chosenLayout, namedLayout, type Layout } from './tables/layout.js';
import { unitOf } from './tables/table-units.js';
import type { Reader, ReadOptions, Unit, Writer } from './units.js';

type Fields = Record<string, unknown>;

const MAX_CACHED_LAYOUTS = 1000;

/** An object's keys are read as a table's header is, so `{source, target}` and `{en, de}` both serve. */
export const readJsonLines: Reader = async function* (file, options) {
  const layouts = new Map<string, Layout | string>();
  const layoutFor = (keys: string[]) => {
    const signature = keys.join('\0');
    if (layouts.size > MAX_CACHED_LAYOUTS) layouts.clear();
    if (!layouts.has(signature)) layouts.set(signature, layoutOf(keys, options));
    return layouts.get(signature)!;
  };
  let line = 0;
  for await (const lines of linesOf(file, options.encoding)) {
    const units: Unit[] = [];
    for (const text of lines) {
      line++;
      if (text.trim() === '') continue;
      const unit = readLine(text, line, layoutFor, options);
      units.push(
        typeof unit === 'string'
          ? { line, variants: [{ text }], skip: { reason: 'malformed', detail: unit } }
          : unit,
      );
    }
    yield units;
  }
};

/** A unit, or why the line gives none. */
function readLine(
  text: string,
  line: number,
  layoutFor: (keys: string[]) => Layout | string,
  options: ReadOptions,
): Unit | string {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return 'the line is not one JSON value';
  }
  const fields = fieldsOf(value, options);
  if (!fields) return 'the line is neither an object nor a list of two texts';
  const layout = layoutFor(Object.keys(fields));
  if (typeof layout === 'string') return layout;
  const values = Object.values(fields);
  if (layout.texts.some(({ column }) => values[column] !== null && typeof values[column] === 'object'))
    return 'a text is a list or an object';
  const cells = values.map((each) =>
    typeof each === 'string' ? each : typeof each === 'object' ? '' : JSON.stringify(each),
  );
  if (cells.some((cell) => /\p{Cs}/u.test(cell))) return 'a text holds half of a surrogate pair';
  const unit = unitOf({ line, cells }, layout, options.shape);
  for (const [at, codes] of [fields.sourceCodes, fields.targetCodes].entries()) {
    const variant = unit.variants[at];
    if (variant && isCodes(codes)) variant.codes = codes;
  }
  return unit;
}

function fieldsOf(value: unknown, { columns }: ReadOptions): Fields | undefined {
  if (typeof value === 'string') return { text: value };
  if (Array.isArray(value)) {
    if (columns) return Object.fromEntries(value.map((each, at) => [`#${at}`, each]));
    return value.length === 2 ? { source: value[0], target: value[1] } : undefined;
  }
  if (!isObject(value)) return undefined;
  const { translation, ...rest } = value;
  return isObject(translation) ? { ...translation, ...rest } : value;
}

function layoutOf(keys: string[], options: ReadOptions): Layout | string {
  if (keys.length > MAX_COLUMNS) return `the object has more than ${MAX_COLUMNS} fields`;
  const record = { line: 1, cells: keys };
  const header = readHeader(record, options);
  const fault = `the fields ${JSON.stringify(keys.slice(0, 8).join(', ').slice(0, 200))} do not name one source and target`;
  try {
    const layout = options.columns
      ? chosenLayout('', [record], header, options)
      : namedLayout('', header, options);
    return layout.texts.length > 0 ? layout : fault;
  } catch (error) {
    if (error instanceof InputError) return fault;
    throw error;
  }
}

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isCodes(value: unknown): value is Codes {
  return isObject(value) && Object.values(value).every((code) => typeof code === 'string');
}

/** Keeps all that a row has. */
export const writeJsonLines: Writer = async function* (batches, { from, to }) {
  const languages = { sourceLanguage: from || undefined, targetLanguage: to || undefined };
  for await (const rows of batches) {
    let text = '';
    for (const { source, target, id, note, status, changedAt, sourceCodes, targetCodes } of rows)
      text += `${JSON.stringify({ source, target, ...languages, id, note, status, changedAt, sourceCodes, targetCodes })}\n`;
    yield text;
  }
};
