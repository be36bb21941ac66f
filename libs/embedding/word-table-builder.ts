import { setImmediate as giveWay } from 'node:timers/promises';
import type { InputFile } from '../formats/units.js';
import { InputError } from '../foundation/errors.js';
import type { Supervision } from '../foundation/progress.js';
import { readWeights } from './count-file.js';
import { lookupWords, prose } from './lookup-words.js';
import { readWordVectors } from './vector-file.js';
import type { WordTable } from './word-table.js';

/** Of the running words of the text. With fewer known, cosines would say little but which sentences have none. */
const LEAST_KNOWN_SHARE = 0.1;

export interface WordSources {
  vectors: InputFile;
  counts?: InputFile;
  /** What SIF is fitted on. */
  corpus: readonly string[];
  /** What is to be embedded, in batches. */
  texts(): AsyncIterable<readonly string[]>;
}

/** Reads the user's files once, and keeps what the texts need. Refuses files that do not fit the texts. */
export async function buildWordTable(
  sources: WordSources,
  supervision: Supervision = {},
): Promise<WordTable> {
  const corpus = new Set(sources.corpus);
  const [ofCorpus, ofOthers] = [new Map<string, number>(), new Map<string, number>()];
  countWords(sources.corpus, ofCorpus);
  for await (const batch of sources.texts()) {
    await giveWay();
    supervision.signal?.throwIfAborted();
    countWords(
      batch.filter((text) => !corpus.has(text)),
      ofOthers,
    );
  }
  const needed = new Set([...ofCorpus.keys(), ...ofOthers.keys()]);
  const own = ofOthers.size > 0 ? ofOthers : ofCorpus;

  // The small file first, so that a fault in it costs no wait.
  const weights = sources.counts && (await readWeights(sources.counts, needed, supervision));
  if (weights) checkKnown(sources.counts!.name, 'a count', weights, own);
  const { width, vectors } = await readWordVectors(sources.vectors, needed, supervision);
  checkKnown(sources.vectors.name, 'a vector', vectors, own);
  return { width, vectors, weights };
}

function countWords(texts: readonly string[], counts: Map<string, number>): void {
  for (const text of prose(texts)) {
    for (const word of lookupWords(text)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
}

function checkKnown(
  name: string,
  entry: string,
  known: ReadonlyMap<string, unknown>,
  counts: ReadonlyMap<string, number>,
): void {
  let [total, found] = [0, 0];
  for (const [word, count] of counts) {
    // Files of every language have numbers.
    if (!/\p{L}/u.test(word)) continue;
    total += count;
    if (known.has(word)) found += count;
  }
  if (found >= total * LEAST_KNOWN_SHARE) return;
  const finding =
    found === 0
      ? 'shares no words with the text'
      : `shares almost no words with the text: it has ${entry} for ${found} of its ${total} words, ` +
        `and ${LEAST_KNOWN_SHARE * 100}% are needed`;
  throw new InputError(`${name} ${finding}. Give a file for the source language, or use --encoder model.`);
}
