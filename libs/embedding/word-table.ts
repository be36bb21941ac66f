import { readFile } from 'node:fs/promises';
import { deserialize } from 'node:v8';
import { lookupWords } from './lookup-words.js';
import type { TokenVectors } from './sif.js';

/** The part of a user's vector and count files that one set of texts needs. It is stored by `v8.serialize`. */
export interface WordTable {
  width: number;
  vectors: Map<string, Float32Array>;
  weights?: Map<string, number>;
}

export async function openWordTable(path: string): Promise<TokenVectors<string>> {
  const { width, vectors, weights } = deserialize(await readFile(path)) as WordTable;
  return {
    width,
    weights,
    split: (texts) => Promise.resolve(texts.map(lookupWords)),
    vector: (word) => vectors.get(word),
  };
}
