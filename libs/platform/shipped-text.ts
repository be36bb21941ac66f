import { createReadStream } from 'node:fs';
import { readTsv } from '../formats/tsv.js';
import { shippedGeneral, shippedGeneralTest, shippedSourceText } from '../foundation/examples.js';
import type { Languages, Pair } from '../foundation/pairs.js';

export interface ShippedText {
  pairs: Pair[];
  /** False where only the sources are in the right language: the base model must then supply the targets. */
  hasTargets: boolean;
}

/** The general text that comes with Attune, in random order; none for a source language that it does not cover. */
export async function readShippedText(
  languages: Languages,
  role: 'general' | 'general-test',
): Promise<ShippedText> {
  const translated = (role === 'general' ? shippedGeneral : shippedGeneralTest)(languages);
  const path = translated ?? shippedSourceText(languages.from, role);
  const pairs: Pair[] = [];
  if (path !== undefined) {
    for await (const { source, target } of readTsv(createReadStream(path), path))
      pairs.push({ source, target });
  }
  return { pairs, hasTargets: translated !== undefined };
}
