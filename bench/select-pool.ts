import { createReadStream, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readTsv } from '../libs/formats/tsv.js';
import { InputError } from '../libs/foundation/errors.js';
import { Random } from '../libs/foundation/random.js';
import { hashKey } from '../libs/memory/hashing.js';
import { splitKey } from '../libs/text/keys.js';

const MIN_WORDS = 6;
const MAX_WORDS = 60;

/** The sources of every TSV file in a folder, as lists of words, without those too short or too long for a sentence. */
export async function readSentences(folder: string): Promise<string[][]> {
  const sources = new Set<string>();
  const names = readdirSync(folder).filter((name) => name.endsWith('.tsv'));
  for (const path of names.sort().map((name) => join(folder, name))) {
    for await (const { source } of readTsv(createReadStream(path), path)) sources.add(source);
  }
  return [...sources]
    .filter((source) => !source.includes('<'))
    .map((source) => source.trim().split(/\s+/))
    .filter(({ length }) => length >= MIN_WORDS && length <= MAX_WORDS);
}

/** Each is the first half of one sentence and the second half of another. No two have the same `splitKey`. */
export function splicePool(sentences: readonly string[][], size: number): string[] {
  const random = new Random(1);
  const keys = new Set<number>();
  const pool: string[] = [];
  for (let tries = 0; pool.length < size; tries++) {
    if (sentences.length === 0 || tries > 3 * size) {
      throw new InputError(
        `${sentences.length} sentences are too few for ${size} distinct segments. Give more.`,
      );
    }
    const first = sentences[random.below(sentences.length)]!;
    const second = sentences[random.below(sentences.length)]!;
    const text = [...first.slice(0, first.length >> 1), ...second.slice(second.length >> 1)].join(' ');
    const key = hashKey(splitKey(text));
    if (!keys.has(key)) pool.push(text);
    keys.add(key);
  }
  return pool;
}
