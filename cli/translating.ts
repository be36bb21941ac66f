import { createReadStream, fstatSync, type Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { addAbortSignal } from 'node:stream';
import type { TranslateResponse } from '../libs/contracts/translations.js';
import { documentFormat, namesOtherFormat, type DocumentFormat } from '../libs/documents/formats.js';
import { checkDocumentSize } from '../libs/documents/limits.js';
import { InputError } from '../libs/foundation/errors.js';
import { checkReadable } from './files.js';
import { printNote } from './output/print.js';
import { printable } from './output/printable.js';
import { withSession } from './session.js';
import type { Origin, TranslateOptions } from './translation-job.js';

/** These hold each source beside its translation. */
const BILINGUAL: DocumentFormat[] = ['xliff', 'po'];

export async function translate(options: TranslateOptions, file: string | undefined): Promise<void> {
  const { domain, from, to, model, version, beam, memory, glossary, output, json } = options;
  const name = file ?? 'Standard input';
  const stats = file === undefined ? fstatSync(0) : await checkReadable(file);
  const format = documentFormat(name, options.format);
  const isStandardInput = file === undefined;
  const isByLine = format === 'text' || (format === 'html' && isStandardInput);
  if (!isByLine) checkDocumentSize(name, stats.size);
  await checkOutput(options, format, name, stats);

  await withSession(options, ['translator'], async (session) => {
    const { api, progress, signal } = session;
    const asked = { domain, from, to, model, version, beam, memory, glossary };
    // Checks the choice before any input is read, and pins the version, so that one file never mixes two.
    const [{ translations: _, ...origin }, run] = await Promise.all([
      api.postWithProgress<TranslateResponse>('/v1/translate', { ...asked, text: [] }, progress.update),
      isByLine
        ? import('./translating-lines.js').then(({ translateLines }) => translateLines)
        : import('./translating-document.js').then(({ translateDocument }) => translateDocument),
    ]);
    progress.clear();
    if (!json || output !== undefined) printNote(describeOrigin(origin));

    const choice = { ...asked, version: origin.version };
    const input = addAbortSignal(signal, isStandardInput ? process.stdin : createReadStream(file));
    const path = stats.isFile() ? file : undefined;
    try {
      await run({ session, options, choice, origin, format, name, input, path, isStandardInput });
    } finally {
      input.destroy();
    }
  });
}

async function checkOutput(
  { output, json }: TranslateOptions,
  format: DocumentFormat,
  name: string,
  input: Stats,
): Promise<void> {
  if (output === undefined) {
    if (format !== 'docx' || json || !process.stdout.isTTY) return;
    throw new InputError('A DOCX file cannot be shown in a terminal. Name the file to write with -o.');
  }
  if (extname(output) !== extname(name) && namesOtherFormat(output, format)) {
    throw new InputError(
      `The translation is ${format}, like its source, but ${output} promises another format. Change its ending.`,
    );
  }
  const existing = await stat(output).catch(() => undefined);
  const isSame = existing?.isFile() && existing.dev === input.dev && existing.ino === input.ino;
  if (isSame && !BILINGUAL.includes(format))
    throw new InputError(`Writing to ${output} would replace the source text. Give -o another name.`);
}

function describeOrigin({ domain, version, model }: Origin): string {
  const base = printable(model);
  if (domain === null) return `Translating with ${base}.`;
  return `Translating with ${domain}, version ${version} (${version === 0 ? 'the base model' : 'on'} ${base}).`;
}
