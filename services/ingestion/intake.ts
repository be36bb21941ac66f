import type { ImportFile, ImportRequest } from '../../libs/contracts/corpora.js';
import { isTermRole, shapeOf, type Role } from '../../libs/contracts/roles.js';
import { withoutMarkers } from '../../libs/formats/markers.js';
import { readRows } from '../../libs/formats/read.js';
import type { FoundRow, Skip } from '../../libs/formats/units.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Languages } from '../../libs/foundation/pairs.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import type { Uploads } from '../../libs/platform/uploads.js';
import type { StagedRow, StagingRepository } from '../../libs/store/staging-repository.js';
import { corpusOf, isMisplacedTermbase, readTogether, watched } from './import-files.js';
import type { ImportLanguages } from './import-languages.js';
import { startInspection, type Inspection } from './inspection.js';
import { directionKey } from './inspector.js';
import { rejoinOrderRows } from './rejoin.js';
import type { Returns } from './returns.js';

/** Small, so that few rows live long enough to reach V8's old generation, where they would linger. */
const BATCH_ROWS = 250;
const BATCH_CHARACTERS = 500_000;
/** Batches that may await their inspection while the next ones are read. */
const BATCHES_AHEAD = 4;

const TERMBASE: Skip = {
  reason: 'notTranslatable',
  detail: 'it is a termbase, which goes in with --as glossary',
};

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

/** Rows of one file. */
interface FileBatch {
  file: string;
  rows: FoundRow[];
  endsFile: boolean;
}

/** Reads the files of one import, has each row inspected, and stages it whatever its fate. */
export class Intake {
  readonly lots: IntakeLot[] = [];
  lastPosition = 0;
  #parts = 0;
  /** Of the file that is being staged, by direction. */
  readonly #open = new Map<string, Part>();

  constructor(
    private readonly request: ImportRequest,
    private readonly languages: ImportLanguages,
    private readonly staging: StagingRepository,
    private readonly returns: Returns,
  ) {}

  async read(uploads: Uploads, supervision: Required<Supervision>): Promise<void> {
    const termbase = this.request.files.find((file) => isMisplacedTermbase(file.name, file));
    if (termbase)
      throw new InputError(`Cannot import ${termbase.name} as ${termbase.role}: ${TERMBASE.detail}.`);
    const inputs = watched(this.request.files, uploads, supervision);
    const inspection = startInspection(this.request.files.reduce((sum, { upload }) => sum + upload.bytes, 0));
    try {
      for (const files of readTogether(this.request.files)) {
        const { name: _name, upload: _upload, role, ...options } = files[0]!;
        const shape = shapeOf(role);
        const seen = this.lots.flatMap(({ languages, usable }) =>
          languages && usable > 0 ? [languages] : [],
        );
        const found = readRows(
          files.map((file) => inputs.get(file)!),
          { ...options, shape, ...this.languages.toRead(shape, seen) },
        );
        const sent: FileBatch[] = [];
        for await (const batch of inBatches(rejoinOrderRows(found))) {
          supervision.signal.throwIfAborted();
          sent.push(this.#send(batch, files[0]!, inspection));
          if (sent.length > BATCHES_AHEAD) await this.#stage(sent.shift()!, files, inspection);
        }
        for (const batch of sent) await this.#stage(batch, files, inspection);
      }
    } finally {
      await inspection.close();
    }
    await this.returns.dropUnread(this.staging);
  }

  /** Returns the batch as it is to be stored. */
  #send({ file, rows: found, endsFile }: FileBatch, given: ImportFile, inspection: Inspection): FileBatch {
    const { role } = given;
    let rows = found.map((row) =>
      isTermRole(role) && !row.skip ? asTerm(row) : this.returns.recognise(row, given),
    );
    if (isMisplacedTermbase(file, given)) rows = rows.map((row) => ({ ...row, skip: TERMBASE }));
    if (rows.some((row) => !row.skip && !(row.from && row.to))) throw this.languages.unnamed(file);
    inspection.send({ role, keep: this.request.keep, rows, endsFile });
    return { file, rows, endsFile };
  }

  async #stage(
    { file, rows, endsFile }: FileBatch,
    files: ImportFile[],
    inspection: Inspection,
  ): Promise<void> {
    const { verdicts, notes } = await inspection.receive();
    const staged = rows.map((row, index): StagedRow => {
      const part = this.#open.get(directionKey(row)) ?? this.#openPart(row, files);
      part.last = ++this.lastPosition;
      const place = { position: part.last, lot: part.lot.number, part: part.number };
      const admitted = this.returns.admit({ ...place, row, verdict: verdicts[index]! });
      if (!('reason' in admitted.verdict)) part.lot.usable++;
      return admitted;
    });
    await this.staging.add(staged);
    for (const [key, found] of notes) {
      const fatal = found.find(({ isFatal }) => isFatal);
      if (fatal) throw new InputError(`${file} was not imported. ${fatal.message}`);
      this.#open.get(key)!.notes = found.map(({ message }) => message);
    }
    if (endsFile) this.#open.clear();
  }

  #openPart(row: FoundRow, files: ImportFile[]): Part {
    const { file, from, to } = row;
    const { role } = files[0]!;
    const key = directionKey(row);
    let lot = this.lots.find((one) => one.role === role && directionKey(one.languages ?? {}) === key);
    if (!lot) {
      lot = {
        number: this.lots.length,
        role,
        languages: from && to ? { from, to } : undefined,
        usable: 0,
        parts: [],
      };
      this.lots.push(lot);
    }
    const first = this.lastPosition + 1;
    const part = {
      number: this.#parts++,
      lot,
      file,
      corpus: corpusOf(file, files),
      first,
      last: first,
      notes: [],
    };
    lot.parts.push(part);
    this.#open.set(key, part);
    return part;
  }
}

async function* inBatches(found: AsyncIterable<FoundRow[]>): AsyncIterable<FileBatch> {
  let rows: FoundRow[] = [];
  let characters = 0;
  for await (const page of found) {
    for (const row of page) {
      const file = rows[0]?.file ?? row.file;
      if (file !== row.file || rows.length === BATCH_ROWS || characters >= BATCH_CHARACTERS) {
        yield { file, rows, endsFile: file !== row.file };
        [rows, characters] = [[], 0];
      }
      rows.push(row);
      characters += row.source.length + row.target.length;
    }
  }
  if (rows[0]) yield { file: rows[0].file, rows, endsFile: true };
}

/** A term is matched by its words, so inline codes and stray spaces are no part of it. */
function asTerm({
  sourceCodes,
  targetCodes,
  changedAt: _changedAt,
  status = 'preferred',
  ...row
}: FoundRow): FoundRow {
  const source = tidy(withoutMarkers(row.source, sourceCodes));
  return {
    ...row,
    source,
    target: status === 'keep' ? source : tidy(withoutMarkers(row.target, targetCodes)),
    status,
  };
}

function tidy(text: string): string {
  return text.replaceAll(/\s+/g, ' ').trim();
}
