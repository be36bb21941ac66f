import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../foundation/errors.js';
import type { ModelFiles } from './model-files.js';
import type { Network } from './network.js';
import { SafetensorsFile } from './safetensors.js';
import { parseT5Config } from './t5-config.js';
import { T5 } from './t5.js';

/** Checks every tensor's shape, and reads only the small ones. */
export function openNetwork({ id, revision, directory }: ModelFiles): Network {
  const configPath = join(directory, 'config.json');
  const json = JSON.parse(readFileSync(configPath, 'utf8')) as Record<string, unknown>;
  if (json.model_type !== 't5') {
    throw new InputError(
      `${id} is a model of type ${JSON.stringify(json.model_type)}; Attune runs the T5 family.`,
    );
  }
  const config = parseT5Config(json, configPath);
  const file = new SafetensorsFile(join(directory, 'model.safetensors'));
  try {
    return new T5(revision, config, file);
  } catch (error) {
    file.close();
    throw error;
  }
}
