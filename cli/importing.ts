import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { OPTIONAL_RULES, type CleaningRule } from '../libs/cleaning/names.js';
import type { ImportFile, ImportResult } from '../libs/contracts/corpora.js';
import type { Role } from '../libs/contracts/roles.js';
import { InputError } from '../libs/foundation/errors.js';
import { checkReadable, writeOutput } from './files.js';
import { addDirectionOptions, addModelOption, selectorOf, type DirectionOptions } from './options.js';
import { addReadOptions, parseList, type FileOptions } from './read-options.js';
import type { Session } from './session.js';

export interface ImportOptions extends DirectionOptions, FileOptions {
  model?: string;
  keep?: CleaningRule[];
  acceptUnchanged?: boolean;
  dropped?: string;
}

export interface GivenFile extends FileOptions {
  path: string;
  role: Role;
}

export function addImportOptions(command: Command): Command {
  addDirectionOptions(command, 'required', 'target language, likewise; several as de,fr, or all');
  return addReadOptions(addModelOption(command))
    .option('--keep <rules>', `rules to switch off: all, or any of ${OPTIONAL_RULES.join(', ')}`, parseKeep)
    .option('--accept-unchanged', "take an order's unchanged drafts in a table or TMX as checked and right")
    .option('--dropped <file>', 'write the dropped rows, with their reasons, as .csv, .xlsx, .tsv or .jsonl');
}

export function parseKeep(text: string, earlier: CleaningRule[] = []): CleaningRule[] {
  const rules = parseList(text).flatMap((name) => {
    if (name === 'all') return OPTIONAL_RULES;
    const rule = OPTIONAL_RULES.find(
      (known) => known.toLowerCase() === name.replaceAll('-', '').toLowerCase(),
    );
    if (!rule)
      throw new InvalidArgumentError(
        `There is no rule ${name} to switch off. Give all, or any of ${OPTIONAL_RULES.join(', ')}.`,
      );
    return [rule];
  });
  return [...earlier, ...rules];
}

/** Refuses what it can before the services start. */
export async function checkFiles(files: readonly GivenFile[], { dropped }: ImportOptions): Promise<void> {
  const { checkFileSize } = await import('../libs/formats/input-file.js');
  for (const { path } of files) checkFileSize(path, (await checkReadable(path)).size);
  if (dropped === undefined) return;
  (await import('../libs/formats/dropped-rows.js')).droppedWriterFor(dropped);
  if (files.some(({ path }) => resolve(path) === resolve(dropped))) {
    throw new InputError(`--dropped would overwrite ${dropped}, which is being imported. Give another name.`);
  }
}

export async function importFiles(
  { api, progress, signal }: Session,
  files: readonly GivenFile[],
  options: ImportOptions & { forTraining?: boolean },
): Promise<ImportResult> {
  const { model, keep, acceptUnchanged, forTraining, dropped } = options;
  const uploaded: ImportFile[] = [];
  for (const { path, ...file } of files) {
    uploaded.push({ ...file, name: path, upload: await api.upload(createReadStream(path, { signal })) });
  }
  const request = { ...selectorOf(options), model, keep, acceptUnchanged, forTraining, files: uploaded };
  const result = await api.operate<ImportResult>('/v1/imports', request);
  progress.clear();
  if (dropped !== undefined) await writeDropped(api, result.id, dropped);
  return result;
}

async function writeDropped(api: Session['api'], importId: string, path: string): Promise<void> {
  try {
    await writeOutput(path, (await api.download(`/v1/imports/${importId}/dropped`, { name: path })).body);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `${error.message} The import itself is stored: attune export --as dropped writes the list.`,
    );
  }
}
