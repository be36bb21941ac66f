import type { ImportFile, ImportRequest } from '../../libs/contracts/corpora.js';
import { isTermRole, shapeOf, type Role } from '../../libs/contracts/roles.js';
import { formatNamed, formatOfName } from '../../libs/formats/catalogue.js';
import { readRows } from '../../libs/formats/read.js';
import type { FoundRow, InputFile, Skip } from '../../libs/formats/units.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Languages } from '../../libs/foundation/pairs.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import type { Uploads } from '../../libs/platform/uploads.js';
import { textHash } from '../../libs/store/hashes.js';
import type { StagedRow, StagingRepository } from '../../libs/store/staging-repository.js';
import type { ImportLanguages } from './import-languages.js';
import { RowCheck } from './row-check.js';

/** Rows are staged when this much text has gathered. */
const BATCH_CHARACTERS = 1_000_000;
const BATCH_ROWS = 1000;

const TERMBASE: Skip = {
  reason: 'notTranslatable',
  detail: 'it is a termbase, which goes in with --as glossary',
};

/** Files with two languages go first, so that those which name none can follow them. */
const READING_ORDER: readonly Role[] = [
  'pairs',
  'test',
  'corrections',
  'general',
  'general-test',
  'glossary',
  'target-text',
  'pool',
  'do-not-translate',
];

/** The rows that one file gave in one direction. */
export interface Part {
  number: number;
  lot: IntakeLot;
  /** With its path inside an archive. */
  file: string;
  /** The corpus that it belongs to: an archive is one corpus, and so are two line-aligned files. */
  corpus: { name: string; digest: string };
  /** Positions. */
  first: number;
  last: number;
  notes: string[];
}

/** The rows of one role in one direction, as the files spell it. */
export interface IntakeLot {
  number: number;
  role: Role;
  /** Absent for units that the reader skipped before it knew theirs. */
  languages: Languages | undefined;
  /** How many rows passed the rules that need neither model nor database. */
  usable: number;
  parts: Part[];
}

/** Reads the files of one import, checks each row, and stages it whatever its fate. */
export class Intake {
  readonly lots: IntakeLot[] = [];
  readonly parts: Part[] = [];
  lastPosition = 0;
  /** Of the file that is being read, by direction. */
  readonly #open = new Map<string, { part: Part; check: RowCheck }>();
  #file: { name: string; isTermbase: boolean } | undefined;

  constructor(
    private readonly request: ImportRequest,
    private readonly languages: ImportLanguages,
    private readonly staging: StagingRepository,
  ) {}

  async read(uploads: Uploads, supervision: Required<Supervision>): Promise<void> {
    const termbase = this.request.files.find((file) => isMisplacedTermbase(file.name, file));
    if (termbase)
      throw new InputError(`Cannot import ${termbase.name} as ${termbase.role}: ${TERMBASE.detail}.`);
    const inputs = watched(this.request.files, uploads, supervision);
    for (const files of readTogether(this.request.files)) {
      const { name: _name, upload: _upload, role, ...options } = files[0]!;
      const shape = shapeOf(role);
      const seen = this.lots.flatMap(({ languages, usable }) => (languages && usable > 0 ? [languages] : []));
      const found = readRows(
        files.map((file) => inputs.get(file)!),
        { ...options, shape, ...this.languages.toRead(shape, seen) },
      );
      await this.#stage(found, files, supervision.signal);
    }
  }

  async #stage(found: AsyncIterable<FoundRow[]>, files: ImportFile[], signal: AbortSignal): Promise<void> {
    const batch: StagedRow[] = [];
    let characters = 0;
    for await (const rows of found) {
      signal.throwIfAborted();
      for (const row of rows) {
        batch.push(this.#take(row, files));
        characters += row.source.length + row.target.length;
        if (characters < BATCH_CHARACTERS && batch.length < BATCH_ROWS) continue;
        await this.staging.add(batch.splice(0));
        characters = 0;
      }
    }
    await this.staging.add(batch);
    this.#closeFile();
  }

  #take(found: FoundRow, files: ImportFile[]): StagedRow {
    const { file, from, to, line } = found;
    if (file !== this.#file?.name) {
      this.#closeFile();
      this.#file = { name: file, isTermbase: isMisplacedTermbase(file, files[0]!) };
    }
    if (this.#file.isTermbase) found.skip = TERMBASE;
    const languages = from !== undefined && to !== undefined ? { from, to } : undefined;
    if (!languages && !found.skip) throw this.languages.unnamed(file);
    const key = languages ? `${from} ${to}` : '';
    if (!this.#open.has(key)) {
      const part = this.#newPart(file, languages, files);
      this.#open.set(key, { part, check: new RowCheck(part.lot.role, languages, this.request.keep) });
    }
    const { part, check } = this.#open.get(key)!;
    const { row, drop } = check.check(found);
    if (!drop) part.lot.usable++;
    part.last = ++this.lastPosition;
    return { position: part.last, lot: part.lot.number, part: part.number, line, row, drop };
  }

  #newPart(file: string, languages: Languages | undefined, files: ImportFile[]): Part {
    const { role } = files[0]!;
    let lot = this.lots.find(
      (one) =>
        one.role === role && one.languages?.from === languages?.from && one.languages?.to === languages?.to,
    );
    if (!lot) this.lots.push((lot = { number: this.lots.length, role, languages, usable: 0, parts: [] }));
    const first = this.lastPosition + 1;
    const part = {
      number: this.parts.length,
      lot,
      file,
      corpus: corpusOf(file, files),
      first,
      last: first,
      notes: [],
    };
    this.parts.push(part);
    lot.parts.push(part);
    return part;
  }

  #closeFile(): void {
    for (const { part, check } of this.#open.values()) {
      const notes = check.notes();
      const fatal = notes.find(({ isFatal }) => isFatal);
      if (fatal) throw new InputError(`${part.file} was not imported. ${fatal.message}`);
      part.notes = notes.map(({ message }) => message);
    }
    this.#open.clear();
    this.#file = undefined;
  }
}

/** The files in groups of one role and the same options. */
function readTogether(files: readonly ImportFile[]): Iterable<ImportFile[]> {
  const groups = new Map<string, ImportFile[]>();
  for (const file of files.toSorted(
    (a, b) => READING_ORDER.indexOf(a.role) - READING_ORDER.indexOf(b.role),
  )) {
    const key = readingOf(file);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(file);
  }
  return groups.values();
}

function readingOf({ role, format, encoding, delimiter, columns, sheet, unwrap }: ImportFile): string {
  return JSON.stringify([role, format, encoding, delimiter, columns, sheet, unwrap]);
}

/** `place` is a file's name, perhaps with a path or a sheet after it, or the names of line-aligned files. */
function corpusOf(place: string, files: readonly ImportFile[]): Part['corpus'] {
  const sides = place.split(' + ').flatMap((side) => files.find(({ name }) => name === side) ?? []);
  const isAligned = sides.map(({ name }) => name).join(' + ') === place;
  const longest = (first: ImportFile, second: ImportFile) =>
    second.name.length > first.name.length ? second : first;
  const owners = isAligned ? sides : [files.filter(({ name }) => place.startsWith(name)).reduce(longest)];
  return {
    name: owners.map(({ name }) => name).join(' + '),
    digest: textHash(owners.map((file) => file.upload.digest + readingOf(file)).join()),
  };
}

/** As pairs, a termbase would teach its forbidden terms along with the others. */
function isMisplacedTermbase(name: string, { role, format }: ImportFile): boolean {
  return (
    !isTermRole(role) && (format === undefined ? formatOfName(name) : formatNamed(format))?.name === 'tbx'
  );
}

/** Files that report how far they have been read. A reader may go over one twice, or start at its end. */
function watched(
  files: readonly ImportFile[],
  uploads: Uploads,
  { signal, onProgress }: Required<Supervision>,
): Map<ImportFile, InputFile> {
  const total = files.reduce((sum, { upload }) => sum + upload.bytes, 0);
  let done = 0;
  const watch = (input: InputFile): InputFile => {
    let counted = 0;
    async function* read(range?: { start: number; end: number }): AsyncIterable<Uint8Array> {
      let passed = range ? counted : 0;
      for await (const chunk of input.read(range)) {
        signal.throwIfAborted();
        passed = Math.min(passed + chunk.length, input.size!);
        done += Math.max(0, passed - counted);
        counted = Math.max(counted, passed);
        onProgress({ stage: 'Reading', done, total, unit: 'bytes' });
        yield chunk;
      }
    }
    return { ...input, read };
  };
  return new Map(files.map((file) => [file, watch(uploads.open(file.upload, file.name))]));
}
