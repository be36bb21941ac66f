import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { readTsv } from '../formats/tsv.js';
import type { DerivedCache } from '../foundation/derived-cache.js';
import { shippedGeneral } from '../foundation/examples.js';
import type { Pair } from '../foundation/pairs.js';
import type { LoadedModel } from '../models/loaded-model.js';
import { rankTokens } from '../models/shortlist.js';
import type { Tokenizer } from '../models/tokenizer.js';

export interface TargetVocabulary {
  /** What search scores for every sentence, likeliest first. */
  shortlist: Int32Array;
  /** What training's softmax covers beside the tokens of its data. */
  common: Int32Array;
}

/** Part of the cache key: raise it when the ranking changes. */
const RANKING_REVISION = 1;
/** Of T5's 32,000. On news and medical text, it lacks the model's first choice for under 0.2% of tokens. */
const SHORTLIST_TOKENS = 13_000;
/** More rank the rare tokens a little better, and lengthen a model's first start. */
const PROBES_OF_A_KIND = 96;
const COMMON_TOKENS = 3000;

/** The tokens worth scoring in a direction. Without general text for it, that is all of them. */
export async function targetVocabulary(
  model: LoadedModel,
  tokenizer: Tokenizer,
  cache: DerivedCache,
): Promise<TargetVocabulary> {
  const path = shippedGeneral(tokenizer.languages);
  if (!path) {
    const all = Int32Array.from(tokenizer.writableTokens());
    return { shortlist: all, common: all };
  }
  const text = await readFile(path);
  const key = `ranking ${RANKING_REVISION} ${model.network.key} ${createHash('sha256').update(text).digest('hex')}`;
  const stored = cache.get(key);
  const ranked = stored
    ? new Int32Array(stored.buffer, stored.byteOffset, stored.byteLength / 4)
    : await rankOn(readTsv(Readable.from([text]), path), model, tokenizer);
  if (!stored) cache.set(key, ranked);
  return { shortlist: ranked.subarray(0, SHORTLIST_TOKENS), common: ranked.subarray(0, COMMON_TOKENS) };
}

async function rankOn(
  rows: AsyncIterable<Pair>,
  model: LoadedModel,
  tokenizer: Tokenizer,
): Promise<Int32Array> {
  const pairs: Pair[] = [];
  for await (const pair of rows) pairs.push(pair);
  const texts = pairs.map(({ target }) => target);
  // Many words are spelled as a lone letter and a rare piece (`P` + `lusieurs`), which only that letter brings out.
  const letters = [...new Set(texts.join('').match(/\p{L}/gu))].slice(0, PROBES_OF_A_KIND);
  const targets = await tokenizer.encodeTargets([...texts.slice(0, PROBES_OF_A_KIND), ...letters]);
  // Beside an unrelated source, the model spreads its probability over all that the language allows.
  const sources = await tokenizer.encodeSources(pairs.slice(-targets.length).map(({ source }) => source));
  return rankTokens(model.backend, model.network, tokenizer.writableTokens(), {
    seen: (await tokenizer.encodeTargets(texts)).flat(),
    probes: targets.map((target, index) => ({ source: sources[index]!, target })),
  });
}
