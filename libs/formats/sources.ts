import { InputError } from '../foundation/errors.js';
import { groupAligned, nameOfSide, readAligned, type Side } from './aligned.js';
import { endingOf, formatNamed, formatOfName, listEndings, type Format } from './catalogue.js';
import { readOpening } from './decode.js';
import { checkFileSize, readStart } from './input-file.js';
import { MAX_ARCHIVE_DEPTH } from './limits.js';
import type { InputFile, ReadOptions, Unit } from './units.js';
import { gunzipped } from './unpacking.js';

/** One stream of units (a sheet's name their own `file`), or a file that is not read, with the reason. */
export type Source =
  | { name: string; read(): AsyncIterable<(Unit & { file?: string })[]> }
  | { name: string; unread: string };

/** One of the user's files with all that it holds, or line-aligned files together. */
export interface Input {
  name: string;
  sources: Source[];
}

/** What archivers and editors leave behind, and the layout that memoQ packs beside its XLIFF. */
const JUNK = /(?:^|\/)(?:__MACOSX\/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)/i;
const MEMOQ_SKELETON = /\.mqxlz\/skeleton\.xml$/i;
const ABOUT_THE_ARCHIVE = /\/(?:readme|licen[cs]e|copying|notice)(?:\.txt|\.md)?$/i;

const XML_ROOTS = new Map([
  ['tmx', 'tmx'],
  ['xliff', 'xliff'],
  ['martif', 'tbx'],
  ['tbx', 'tbx'],
  ['html', 'html'],
]);

/** Unpacks the files, finds the format of each and joins the line-aligned ones, before any unit is read. */
export async function findSources(files: InputFile[], options: ReadOptions): Promise<Input[]> {
  const inputs: Input[] = [];
  const sides: Side[] = [];
  for (const file of files) {
    checkFileSize(file.name, file.size);
    const found = await examine(file, options, 0);
    if (Array.isArray(found)) inputs.push({ name: file.name, sources: found });
    else sides.push(found);
  }
  for (const source of joinSides(sides, options, true)) inputs.push({ name: source.name, sources: [source] });
  for (const { name, sources } of inputs) {
    if (sources.some((source) => 'read' in source)) continue;
    const first = sources.find((source) => 'unread' in source);
    throw new InputError(
      first ? `Cannot read ${first.name}: ${first.unread}.` : `${name} is empty: it holds no files.`,
    );
  }
  return inputs;
}

async function examine(packed: InputFile, options: ReadOptions, depth: number): Promise<Source[] | Side> {
  const isGzip = (await readStart(packed, 2)).toString('hex') === '1f8b';
  const file = isGzip ? gunzipped(packed) : packed;
  const { name } = file;
  const ending = endingOf(name.replace(/\.gz$/i, ''));
  if (ending === 'zip' || ending === 'mqxlz') return examineArchive(file, options, depth);
  const format =
    options.format === undefined
      ? (formatOfName(name) ?? (ending === 'xml' ? await formatOfXml(file) : undefined))
      : formatNamed(options.format);
  if (!format || format.name === 'text') return examineText(file, format, options);
  if (!format.isDocument || isOneSided(options)) return [sourceOf(file, format, options)];
  return [
    { name, unread: 'it is a document in one language, so it can only be a pool or target text (see --as)' },
  ];
}

async function examineArchive(file: InputFile, options: ReadOptions, depth: number): Promise<Source[]> {
  if (depth >= MAX_ARCHIVE_DEPTH)
    throw new InputError(
      `${file.name}: archives are nested deeper than the limit of ${MAX_ARCHIVE_DEPTH}. Unpack it.`,
    );
  const { readZip } = await import('./zip.js');
  const sources: Source[] = [];
  const sides: Side[] = [];
  for (const entry of await readZip(file)) {
    if (JUNK.test(entry.path) || MEMOQ_SKELETON.test(entry.name)) continue;
    const found = ABOUT_THE_ARCHIVE.test(entry.name)
      ? [{ name: entry.name, unread: 'it describes the archive' }]
      : await examine(entry, options, depth + 1);
    if (Array.isArray(found)) sources.push(...found);
    else sides.push(found);
  }
  return [...joinSides(sides, options, false), ...sources];
}

/** Plain text may be a document, a table, a list, or one side of line-aligned files. */
async function examineText(
  file: InputFile,
  format: Format | undefined,
  options: ReadOptions,
): Promise<Source[] | Side> {
  const named = nameOfSide(file.name);
  if (!format) {
    if (named) return { file, ...named };
    const unread =
      `its ending names no format. Name one with --format, or use one of ${listEndings('reader')}, ` +
      'or the language for line-aligned files (corpus.en, corpus.de)';
    return [{ name: file.name, unread }];
  }
  const table = [sourceOf(file, formatNamed('tsv'), options)];
  if (options.delimiter !== undefined || options.columns) return table;
  if (isOneSided(options)) return [sourceOf(file, format, options)];
  const lines = (await readOpening(file, options.encoding))
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== '');
  const hasTabs = lines.filter((line) => line.includes('\t')).length * 2 >= lines.length;
  if (hasTabs) return table;
  // Each line is a name, even one with a comma or one that could be a header, such as `Word`.
  if (options.shape === 'names')
    return [{ name: file.name, read: () => readAligned([{ file }], options.encoding) }];
  return { file, ...named, mayBeTable: true };
}

function joinSides(sides: Side[], options: ReadOptions, isUsersOrder: boolean): Source[] {
  const canStandAlone = options.shape !== 'pairs' && options.shape !== 'terms';
  const joinsAnyTwo = options.shape === 'pairs' && isUsersOrder;
  return groupAligned(sides, joinsAnyTwo).map((group) => {
    const name = group.map((side) => side.file.name).join(' + ');
    if (group.length === 1 && group[0]!.mayBeTable)
      return sourceOf(group[0]!.file, formatNamed('tsv'), options);
    if (group.length > 1 || canStandAlone) return { name, read: () => readAligned(group, options.encoding) };
    return { name, unread: 'it is one side of line-aligned files, so give the other with it' };
  });
}

function isOneSided({ shape }: ReadOptions): boolean {
  return shape === 'source' || shape === 'target';
}

function sourceOf(file: InputFile, format: Format, options: ReadOptions): Source {
  return {
    name: file.name,
    async *read() {
      yield* (await format.reader())(file, { ...options, format: format.name });
    },
  };
}

async function formatOfXml(file: InputFile): Promise<Format | undefined> {
  // Only the root's name is wanted, and that is ASCII in every encoding but for UTF-16's zero bytes.
  const start = (await readStart(file, 16 * 1024)).toString('latin1').replaceAll('\0', '');
  const root = /<(?:\w{1,40}:)?([a-z][\w-]*)/i.exec(start.replaceAll(/<!--[^]*?(?:-->|$)/g, ''))?.[1];
  const format = XML_ROOTS.get(root ?? '');
  return format === undefined ? undefined : formatNamed(format);
}
