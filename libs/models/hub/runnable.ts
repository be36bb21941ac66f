import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, errorMessage, InputError } from '../../foundation/errors.js';

export const CONFIG_FILE = 'config.json';
export const MODEL_FILES = [CONFIG_FILE, 'tokenizer.json', 'model.safetensors'] as const;

/** The second is the name in older configurations. */
const ARCHITECTURES = ['T5ForConditionalGeneration', 'T5WithLMHeadModel'];

/** Undefined for a missing file, a link to one, or a folder. */
export async function fileSize(path: string): Promise<number | undefined> {
  try {
    const found = await stat(path);
    return found.isFile() ? found.size : undefined;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export async function missingFiles(directory: string): Promise<string[]> {
  const sizes = await Promise.all(MODEL_FILES.map((name) => fileSize(join(directory, name))));
  return MODEL_FILES.filter((_, index) => !sizes[index]);
}

/** Needs the configuration only, so that a model is refused before its weights are downloaded. */
export async function checkFamily(id: string, directory: string): Promise<void> {
  const path = join(directory, CONFIG_FILE);
  let config: { model_type?: unknown; architectures?: unknown } | null;
  try {
    config = JSON.parse(new TextDecoder().decode(await readFile(path))) as typeof config;
  } catch (error) {
    throw new InputError(
      `Cannot read ${path} (${errorMessage(error)}). Replace it with the model's own file.`,
    );
  }
  const type = config?.model_type;
  const architecture: unknown = Array.isArray(config?.architectures) ? config.architectures[0] : undefined;
  if (type === 't5' && (typeof architecture !== 'string' || ARCHITECTURES.includes(architecture))) return;
  throw new InputError(
    `${id} is a model of type ${JSON.stringify((type === 't5' ? architecture : type) ?? 'unknown')}, and Attune runs ` +
      'encoder-decoder models of the T5 family. Give --model one of those, such as google-t5/t5-small.',
  );
}
