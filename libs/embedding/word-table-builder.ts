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
/** A few sentences may be all names or code. Below this many different words, the corpus is judged with them. */
const FEWEST_WORDS_TO_JUDGE = 200;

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
  const judged = ofOthers.size >= FEWEST_WORDS_TO_JUDGE ? [ofOthers] : [ofOthers, ofCorpus];

  // The small file first, so that a fault in it costs no wait.
  const weights = sources.counts && (await readWeights(sources.counts, needed, supervision));
  if (weights) checkKnown(sources.counts!.name, 'a count', weights, judged);
  const { width, vectors } = await readWordVectors(sources.vectors, needed, supervision);
  checkKnown(sources.vectors.name, 'a vector', vectors, judged);
  return { width, vectors, weights };
}

function countWords(texts: readonly string[], counts: Map<string, number>): void {
  for (const text of prose(texts)) {
    for (const word of lookupWords(text)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
}

/** Passes if the file knows enough of the words of any of the `texts`. */
function checkKnown(
  name: string,
  entry: string,
  known: ReadonlyMap<string, unknown>,
  texts: readonly ReadonlyMap<string, number>[],
): void {
  const tallies = texts.map((counts) => tally(counts, known)).filter(({ total }) => total > 0);
  if (tallies.length === 0 || tallies.some(({ found, total }) => found >= total * LEAST_KNOWN_SHARE)) return;
  const { found, total } = tallies[0]!;
  const finding =
    found === 0
      ? 'shares no words with the text'
      : `shares almost no words with the text: it has ${entry} for ${found} of its ${total} words, ` +
        `and ${LEAST_KNOWN_SHARE * 100}% are needed`;
  throw new InputError(`${name} ${finding}. Give a file for the source language, or use --encoder model.`);
}

function tally(counts: ReadonlyMap<string, number>, known: ReadonlyMap<string, unknown>) {
  let [total, found] = [0, 0];
  for (const [word, count] of counts) {
    // Files of every language have numbers.
    if (!/\p{L}/u.test(word)) continue;
    total += count;
    if (known.has(word)) found += count;
  }
  return { total, found };
}
