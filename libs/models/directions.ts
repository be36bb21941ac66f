import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { errorMessage, InputError } from '../foundation/errors.js';
import { primaryLanguage, type Languages } from '../foundation/pairs.js';
import type { ModelFiles } from './model-files.js';

const DEFAULT_MODEL = 'google-t5/t5-small';
const DEFAULT_MODEL_DIRECTIONS = ['de', 'fr', 'ro'].map((to) => ({ from: 'en', to }));

const configSchema = z.object({
  task_specific_params: z.record(z.string(), z.object({ prefix: z.string().optional() })).nullish(),
});

interface Direction extends Languages {
  /** Goes before every source sentence, and tells the model which way to translate. */
  prefix: string;
}

/** The model that is used when none is named. */
export function defaultModel(languages: Languages): string {
  if (DEFAULT_MODEL_DIRECTIONS.some((direction) => serves(direction, languages))) return DEFAULT_MODEL;
  throw new InputError(
    `There is no default model for ${describe([languages])}: ${DEFAULT_MODEL} translates ` +
      `${describe(DEFAULT_MODEL_DIRECTIONS)}. Give --model with a hub id or a folder.`,
  );
}

export async function checkDirection(files: ModelFiles, languages: Languages): Promise<void> {
  await taskPrefix(files, languages);
}

/** The text that selects this direction, such as `translate English to German: `. */
export async function taskPrefix(files: ModelFiles, languages: Languages): Promise<string> {
  const directions = await readDirections(files);
  const found = directions.find((direction) => serves(direction, languages));
  if (found) return found.prefix;
  const refusal = `${files.id} cannot translate ${describe([languages])}`;
  throw new InputError(
    directions.length > 0
      ? `${refusal}. It translates ${describe(directions)}. Choose one of these, or give another --model.`
      : `${refusal}: its config.json names no translation task. Give another --model, or add ` +
          `"translation_${primaryLanguage(languages.from)}_to_${primaryLanguage(languages.to)}" ` +
          `with its "prefix" under "task_specific_params".`,
  );
}

async function readDirections(files: ModelFiles): Promise<Direction[]> {
  const path = join(files.directory, 'config.json');
  let config;
  try {
    config = configSchema.parse(JSON.parse(await readFile(path, 'utf8')));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : errorMessage(error);
    throw new InputError(`Could not read ${path}: ${cause}. Mend the file, or give another --model.`);
  }
  return Object.entries(config.task_specific_params ?? {}).flatMap(([task, { prefix = '' }]) => {
    const [, from, to] = /^translation_(.{2,35})_to_(.{2,35})$/.exec(task) ?? [];
    return from && to ? [{ from, to, prefix }] : [];
  });
}

function serves(direction: Languages, wanted: Languages): boolean {
  return (
    primaryLanguage(direction.from) === primaryLanguage(wanted.from) &&
    primaryLanguage(direction.to) === primaryLanguage(wanted.to)
  );
}

function describe(directions: Languages[]): string {
  return directions.map(({ from, to }) => `${from} to ${to}`).join(', ');
}
