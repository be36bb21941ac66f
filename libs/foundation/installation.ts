import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const manifestPath = createRequire(import.meta.url).resolve('#manifest');

export const attuneVersion = (JSON.parse(readFileSync(manifestPath, 'utf8')) as { version: string }).version;

/** A path inside the installed package, the same from source and from `dist`. */
export function installedPath(...parts: string[]): string {
  return join(dirname(manifestPath), ...parts);
}
