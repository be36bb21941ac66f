import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { PassThrough } from 'node:stream';
import { shapeOf } from '../libs/contracts/roles.js';
import { formatNamed, formatOfName, type Format } from '../libs/formats/catalogue.js';
import { localFile } from '../libs/formats/input-file.js';
import { withoutMarkers } from '../libs/formats/markers.js';
import { readRows } from '../libs/formats/read.js';
import type { FoundRow, ReadOptions, Shape } from '../libs/formats/units.js';
import { outputFormatOf, writerFor } from '../libs/formats/write.js';
import { InputError } from '../libs/foundation/errors.js';
import { checkReadable, writeOutput } from './files.js';
import { readOptionsOf, type FileOptions } from './read-options.js';

export interface ConvertOptions extends FileOptions {
  from?: string;
  to?: string[];
  as?: 'pairs' | 'pool' | 'target-text' | 'glossary' | 'do-not-translate';
  outputFormat?: string;
}

export interface Conversion {
  /** Each unit once for each direction: those written and those skipped. */
  read: number;
  written: number;
  outputs: { file: string; from?: string; to?: string; written: number }[];
  skipped: Record<string, number>;
  /** The first skipped units of each reason. */
  examples: { file: string; line: number; id?: string; reason: string; detail: string }[];
}

type Omission = { reason: string; detail: string };

const MAX_EXAMPLES = 100;

/** Reads the inputs once, and writes a file for each target language. Bad input leaves no file behind. */
export async function convert(
  inputs: string[],
  output: string,
  options: ConvertOptions,
  signal?: AbortSignal,
): Promise<Conversion> {
  const format = outputFormatOf(output, options.outputFormat ?? (output === '-' ? 'tsv' : undefined));
  for (const input of inputs) await checkReadable(input);
  const shape = options.as ? shapeOf(options.as) : impliedShape(inputs, format, options);
  const to: ReadOptions['to'] = options.to?.join().toLowerCase() === 'all' ? 'all' : options.to;
  const isTwoColumns = format.name === 'tsv' && options.as === undefined;
  const outputs = new Outputs(
    inputs,
    output,
    format,
    isTwoColumns && shape === 'terms' ? 'pairs' : shape,
    to === 'all' || (to?.length ?? 0) > 1,
  );
  await outputs.checkPlan();
  const conversion: Conversion = { read: 0, written: 0, outputs: outputs.files, skipped: {}, examples: [] };
  try {
    const reading = { ...readOptionsOf(options), shape, from: options.from, to };
    for await (const rows of readRows(inputs.map(localFile), reading)) {
      signal?.throwIfAborted();
      await outputs.write(
        rows.filter((row) =>
          tally(
            row,
            row.skip ?? emptySide(row, shape) ?? (isTwoColumns ? lostStatus(row) : undefined),
            conversion,
          ),
        ),
      );
    }
    if (conversion.written === 0) throw nothingToWrite(conversion, shape);
    await outputs.finish();
  } catch (error) {
    await outputs.abandon();
    throw error;
  }
  return conversion;
}

function impliedShape(inputs: string[], output: Format, { format }: ConvertOptions): Shape {
  const formats = inputs.map((name) => (format === undefined ? formatOfName(name) : formatNamed(format)));
  // Plain text may as well be a table, or one of two line-aligned files.
  const isDocument = formats.some((each) => each?.isDocument && each.name !== 'text');
  if (isDocument || output.name === 'text') return 'source';
  return [...formats, output].some((each) => each?.name === 'tbx') ? 'terms' : 'pairs';
}

/** Counts a row, and says whether to write it. */
function tally(row: FoundRow, skip: Omission | undefined, conversion: Conversion): boolean {
  conversion.read++;
  if (!skip) {
    conversion.written++;
    return true;
  }
  const count = (conversion.skipped[skip.reason] ?? 0) + 1;
  conversion.skipped[skip.reason] = count;
  if (count <= MAX_EXAMPLES)
    conversion.examples.push({ file: row.file, line: row.line, id: row.id, ...skip });
  return false;
}

function emptySide(row: FoundRow, shape: Shape): Omission | undefined {
  if (shape !== 'target' && withoutMarkers(row.source, row.sourceCodes).trim() === '')
    return { reason: 'empty', detail: 'the source has no text' };
  if (shape !== 'source' && withoutMarkers(row.target, row.targetCodes).trim() === '')
    return { reason: 'empty', detail: 'the target has no text' };
  return undefined;
}

/** In two plain columns a forbidden term would read as the one to use. */
function lostStatus({ status }: FoundRow): Omission | undefined {
  if (status !== 'forbidden') return undefined;
  return {
    reason: 'forbidden',
    detail: 'two columns cannot mark a forbidden term; --as glossary adds a third',
  };
}

function nothingToWrite({ read, examples }: Conversion, shape: Shape): InputError {
  const { file, line, detail } = examples[0]!;
  return new InputError(
    `Nothing was written, since all ${read} units were skipped. The first is ${file}, line ${line}: ${detail}.` +
      (shape === 'pairs' ? ' To convert the source text alone, add --as pool.' : ''),
  );
}

/** The files being written, one for each direction, each fed as its rows come. */
class Outputs {
  readonly files: Conversion['outputs'] = [];
  private readonly open = new Map<
    string,
    { feed: PassThrough; done: Promise<void>; file: Conversion['outputs'][number] }
  >();

  constructor(
    private readonly inputs: string[],
    private readonly path: string,
    private readonly format: Format,
    private readonly shape: Shape,
    private readonly isOneForEach: boolean,
  ) {}

  async checkPlan(): Promise<void> {
    if (!this.isOneForEach) return this.checkIsNoInput(this.path);
    if (this.path === '-')
      throw new InputError('Several target languages need a file each. Name one, such as out.tsv.');
  }

  async write(rows: FoundRow[]): Promise<void> {
    const byDirection = new Map<string, FoundRow[]>();
    for (const row of rows) {
      const direction = `${row.from} ${row.to}`;
      if (!byDirection.has(direction)) byDirection.set(direction, []);
      byDirection.get(direction)!.push(row);
    }
    for (const [direction, batch] of byDirection) {
      if (!this.open.has(direction)) await this.start(direction, batch[0]!);
      const { feed, done, file } = this.open.get(direction)!;
      file.written += batch.length;
      // A writer that has failed drains nothing.
      if (!feed.write(batch)) await Promise.race([done, once(feed, 'drain').catch(() => done)]);
    }
  }

  async finish(): Promise<void> {
    for (const { feed } of this.open.values()) feed.end();
    await Promise.all([...this.open.values()].map(({ done }) => done));
  }

  async abandon(): Promise<void> {
    for (const { feed } of this.open.values()) feed.destroy();
    await Promise.allSettled([...this.open.values()].map(({ done }) => done));
  }

  private async start(direction: string, row: FoundRow): Promise<void> {
    const { from, to } = row;
    const path = this.pathFor(row);
    const earlier = this.isOneForEach ? this.files.find((file) => file.to === to) : this.files[0];
    if (earlier) {
      throw new InputError(
        `${row.file}, line ${row.line}: its languages (${from ?? 'unnamed'} to ${to ?? 'unnamed'}) are not those read ` +
          `before (${earlier.from ?? 'unnamed'} to ${earlier.to ?? 'unnamed'}). Choose with --from and --to.`,
      );
    }
    await this.checkIsNoInput(path);
    const feed = new PassThrough({ objectMode: true, highWaterMark: 1 });
    const content = writerFor(path, this.format.name)(feed, {
      from: from ?? '',
      to: to ?? '',
      shape: this.shape,
    });
    const done = writeOutput(path === '-' ? undefined : path, content);
    done.catch(() => undefined);
    const file = { file: path === '-' ? 'standard output' : path, from, to, written: 0 };
    this.files.push(file);
    this.open.set(direction, { feed, done, file });
  }

  /** `out.tmx.gz` becomes `out.de.tmx.gz` where there are several targets. */
  private pathFor({ file, from, to }: FoundRow): string {
    if ((this.format.namesLanguages && !(from && to)) || (this.isOneForEach && !to)) {
      const missing = [!from && '--from', !to && '--to'].filter(Boolean).join(' and ');
      throw new InputError(
        `${file} does not name both of its languages, and ${this.path} needs them. Give ${missing}.`,
      );
    }
    return this.isOneForEach ? this.path.replace(/(?:\.[^./\\]+(?:\.gz|\.zip)?)?$/i, `.${to}$&`) : this.path;
  }

  private async checkIsNoInput(path: string): Promise<void> {
    const existing = await stat(path).catch(() => undefined);
    if (!existing?.isFile()) return;
    for (const input of this.inputs) {
      const { dev, ino } = await stat(input);
      if (dev === existing.dev && ino === existing.ino)
        throw new InputError(
          `${path} is the file being read, and converting may lose parts of it. Write to another name.`,
        );
    }
  }
}
