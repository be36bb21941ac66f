import { createReadStream } from 'node:fs';
import { addAbortSignal, Readable } from 'node:stream';
import type { Translation } from '../libs/compute/jobs.js';
import type { TranslateRequest, TranslateResponse } from '../libs/contracts/translations.js';
import { readLines } from '../libs/formats/lines.js';
import type { Progress } from '../libs/foundation/progress.js';
import { checkReadable, writeOutput } from './files.js';
import { lineBatches } from './line-batches.js';
import type { CommonOptions } from './options.js';
import { printJson, printNote } from './output/print.js';
import { printable, printableLines } from './output/printable.js';
import { withSession, type Session } from './session.js';

export type TranslateOptions = CommonOptions & Omit<TranslateRequest, 'text'> & { output?: string };

/** The next batch is under way while the last sentences of one finish, so that no core waits. */
const BATCHES_IN_FLIGHT = 2;

type Origin = Omit<TranslateResponse, 'translations'>;
type Batches = AsyncIterable<Translation[]>;

export async function translate(options: TranslateOptions, file: string | undefined): Promise<void> {
  const { domain, from, to, model, version, beam, output, json } = options;
  const stats = file === undefined ? undefined : await checkReadable(file);

  await withSession(options, ['translator'], async (session) => {
    const { api, progress, signal } = session;
    const choice = { domain, from, to, model, version, beam };
    // Checks the choice before any input is read, and pins the version, so that one file never mixes two.
    const { translations: _, ...origin } = await api.postWithProgress<TranslateResponse>(
      '/v1/translate',
      { ...choice, text: [] },
      progress.update,
    );
    progress.clear();
    if (!json || output !== undefined) printNote(describeOrigin(origin));

    const totalLines = stats?.isFile() ? await countLines(file!, signal) : undefined;
    const input = addAbortSignal(signal, file === undefined ? process.stdin : createReadStream(file));
    try {
      const lines = readLines(input, file ?? 'Standard input');
      const batches = translateLines(session, { ...choice, version: origin.version }, lines, totalLines);
      if (json && output === undefined) return await writeOutput(undefined, asJson(origin, batches));
      const counter = { lines: 0 };
      await writeOutput(
        output,
        asText(batches, { counter, session, isTerminal: !output && process.stdout.isTTY }),
      );
      progress.clear();
      if (json) printJson({ ...origin, file: output, lines: counter.lines });
    } finally {
      input.destroy();
    }
  });
}

function describeOrigin({ domain, version, model }: Origin): string {
  const base = printable(model);
  if (domain === null) return `Translating with ${base}.`;
  return `Translating with ${domain}, version ${version} (${version === 0 ? 'the base model' : 'on'} ${base}).`;
}

/** Also refuses a file that is not text before any of it is translated. */
async function countLines(file: string, signal: AbortSignal): Promise<number> {
  let count = 0;
  for await (const _ of readLines(createReadStream(file, { signal }), file)) count++;
  return count;
}

function translateLines(
  { api, progress }: Session,
  choice: Omit<TranslateRequest, 'text'>,
  lines: AsyncIterable<string>,
  total: number | undefined,
): Batches {
  let done = 0;
  const translateBatch = async (text: string[]) => {
    let counted = 0;
    const onProgress = (update: Progress) => {
      if (total === undefined) return;
      if (update.unit !== 'segments') return progress.update(update);
      done += update.done - counted;
      counted = update.done;
      progress.update({ stage: 'Translating', unit: 'segments', done, total });
    };
    const response = await api.postWithProgress<TranslateResponse>(
      '/v1/translate',
      { ...choice, text },
      onProgress,
    );
    done += text.length - counted;
    return response.translations;
  };
  // No buffer in front, so that a line which cannot be read discards none of those before it.
  return Readable.from(lineBatches(lines), { highWaterMark: 0 }).map(translateBatch, {
    concurrency: BATCHES_IN_FLIGHT,
  });
}

async function* asText(
  batches: Batches,
  { counter, session, isTerminal }: { counter: { lines: number }; session: Session; isTerminal: boolean },
): AsyncIterable<string> {
  for await (const batch of batches) {
    const warnings = batch.flatMap((translation, index) =>
      translation.warnings.map((warning) => `Line ${counter.lines + index + 1}: ${warning}`),
    );
    counter.lines += batch.length;
    if (isTerminal || warnings.length > 0) session.progress.erase();
    for (const warning of warnings) printNote(warning);
    // A file or a pipe gets the text as it is; a terminal would obey its control codes.
    const show = (text: string) => (isTerminal ? text.split('\t').map(printable).join('\t') : text);
    yield batch.map(({ text }) => `${show(text)}\n`).join('');
  }
}

/** The API's answer as one JSON value, written piece by piece so that memory stays bounded. */
async function* asJson(origin: Origin, batches: Batches): AsyncIterable<string> {
  yield printableLines(`${JSON.stringify(origin).slice(0, -1)},"translations":[`);
  let separator = '\n';
  for await (const batch of batches) {
    yield printableLines(separator + batch.map((translation) => JSON.stringify(translation)).join(',\n'));
    separator = ',\n';
  }
  yield '\n]}\n';
}
