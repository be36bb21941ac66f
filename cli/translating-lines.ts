import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import type { Translation } from '../libs/compute/jobs.js';
import { MAX_TEXT_CHARACTERS, type TranslateResponse } from '../libs/contracts/translations.js';
import { BATCHES_IN_FLIGHT, BatchProgress } from '../libs/documents/batches.js';
import { Transcoder } from '../libs/documents/encoding.js';
import { joinedTranslation } from '../libs/documents/joined-translation.js';
import { readParagraphs, writeParagraph, type Paragraph } from '../libs/documents/text-paragraphs.js';
import { decodeText } from '../libs/formats/decode.js';
import { InputError } from '../libs/foundation/errors.js';
import type { Supervision } from '../libs/foundation/progress.js';
import { writeOutput } from './files.js';
import { lineBatches } from './line-batches.js';
import { printJson, printNote } from './output/print.js';
import { printable, printableLines } from './output/printable.js';
import type { Origin, TranslationJob } from './translation-job.js';

type Batches = AsyncIterable<{ paragraph: Paragraph; translation: Translation }[]>;

/** As much as one text of a request may hold, up to the end of a sentence, or else of a word. */
const PART = new RegExp(
  ['$', '(?<=[.!?] |[。！？])', '(?<= )', '(?![\\uDC00-\\uDFFF])']
    .map((end) => `[^]{1,${MAX_TEXT_CHARACTERS}}${end}`)
    .join('|'),
  'g',
);

/** Streams text, or one piece of HTML a line, in bounded memory. */
export async function translateLines(job: TranslationJob): Promise<void> {
  const { session, options, origin, format, name, input } = job;
  const { output, json, encoding, unwrap } = options;
  const total = job.path === undefined ? undefined : await countParagraphs(job, job.path);
  const transcoder = new Transcoder({ name, read: () => input }, encoding);
  const batches = translateParagraphs(job, readParagraphs(transcoder.read(), name, unwrap), total);
  if (json && output === undefined) return writeOutput(undefined, asJson(origin, batches));

  const isTerminal = output === undefined && process.stdout.isTTY;
  const counter = { lines: 0 };
  const text = asText(job, batches, { counter, isTerminal });
  const encoded = () => (format === 'html' ? transcoder.writeMarkup(text) : transcoder.writePlain(text));
  await writeOutput(output, isTerminal ? text : encoded());
  session.progress.clear();
  if (transcoder.isOutgrown)
    printNote(`The translation has characters that ${encoding} lacks, so it is in UTF-8.`);
  if (json) printJson({ ...origin, file: output, lines: counter.lines });
}

/** For a terminal, which would obey control codes. A file or a pipe gets the text as it is. */
export function printableText(text: string): string {
  return text.replaceAll(/\r\n?/g, '\n').replaceAll(/[^\t\n]+/g, printable);
}

/** Also refuses a file that is not text before any of it is translated. */
async function countParagraphs(
  { session: { signal }, options, name }: TranslationJob,
  path: string,
): Promise<number> {
  const text = decodeText({ name, read: () => createReadStream(path, { signal }) }, options.encoding);
  let count = 0;
  for await (const _ of readParagraphs(text, name, options.unwrap)) count++;
  return count;
}

function translateParagraphs(
  job: TranslationJob,
  paragraphs: AsyncIterable<Paragraph>,
  total: number | undefined,
): Batches {
  const progress = new BatchProgress(
    total ?? 0,
    total === undefined ? undefined : job.session.progress.update,
  );
  const translateBatch = async (batch: Paragraph[]) => {
    const isLong = ({ text }: Paragraph) => text.length > MAX_TEXT_CHARACTERS;
    const texts = batch.map((paragraph) => (isLong(paragraph) ? '' : paragraph.text));
    const translations = await progress.follow(batch.length, (onProgress) => request(job, texts, onProgress));
    for (const [index, paragraph] of batch.entries())
      if (isLong(paragraph)) translations[index] = await translateInParts(job, paragraph);
    return batch.map((paragraph, index) => ({ paragraph, translation: translations[index]! }));
  };
  // No buffer in front, so that a line which cannot be read discards none of those before it.
  return Readable.from(lineBatches(paragraphs), { highWaterMark: 0 }).map(translateBatch, {
    concurrency: BATCHES_IN_FLIGHT,
  });
}

async function request(
  { session, choice, format }: TranslationJob,
  text: string[],
  onProgress?: Supervision['onProgress'],
): Promise<Translation[]> {
  const body = { ...choice, format, text };
  return (await session.api.postWithProgress<TranslateResponse>('/v1/translate', body, onProgress))
    .translations;
}

async function translateInParts(job: TranslationJob, { text, line }: Paragraph): Promise<Translation> {
  if (job.format === 'html') {
    throw new InputError(
      `${job.name}, line ${line}: a line of HTML is longer than the limit of ` +
        `${MAX_TEXT_CHARACTERS.toLocaleString('en')} characters. Save it as a file, and name that.`,
    );
  }
  const parts: Translation[] = [];
  for (const [part] of text.matchAll(PART)) parts.push(...(await request(job, [part])));
  return joinedTranslation(parts.map((part) => part.text).join(''), parts);
}

async function* asText(
  { session, isStandardInput }: TranslationJob,
  batches: Batches,
  { counter, isTerminal }: { counter: { lines: number }; isTerminal: boolean },
): AsyncIterable<string> {
  for await (const batch of batches) {
    const warnings = batch.flatMap(({ paragraph, translation }) =>
      translation.warnings.map((warning) => `Line ${paragraph.line}: ${warning}`),
    );
    if (isTerminal || warnings.length > 0) session.progress.erase();
    for (const warning of warnings) printNote(warning);
    let text = '';
    for (const { paragraph, translation } of batch) {
      text += writeParagraph(paragraph, translation.text);
      counter.lines += paragraph.lines.length;
    }
    // A file keeps its missing last newline, but a filter answers with whole lines.
    if ((isStandardInput || isTerminal) && !/[\r\n]$/.test(text.slice(-1))) text += '\n';
    yield isTerminal ? printableText(text) : text;
  }
}

/** The API's answer as one JSON value, written piece by piece so that memory stays bounded. */
async function* asJson(origin: Origin, batches: Batches): AsyncIterable<string> {
  yield printableLines(`${JSON.stringify(origin).slice(0, -1)},"translations":[`);
  let separator = '\n';
  for await (const batch of batches) {
    yield printableLines(separator + batch.map(({ translation }) => JSON.stringify(translation)).join(',\n'));
    separator = ',\n';
  }
  yield '\n]}\n';
}
