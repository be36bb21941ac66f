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
const SHORTLIST_TOKENS = Number(process.env.SL ?? 12_000);
const COMMON_TOKENS = Number(process.env.COMMON ?? 3000);

/** The tokens worth scoring in a direction. Without general text for it, that is all of them. */
export async function targetVocabulary(
  model: LoadedModel,
  tokenizer: Tokenizer,
  cache: DerivedCache,
): Promise<TargetVocabulary> {
  const path = shippedGeneral(tokenizer.languages);
  if (!path) {
    const all = Int32Array.from(await writableTokens(model, tokenizer));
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
  const sources = await tokenizer.encodeSources(pairs.map(({ source }) => source));
  const targets = await tokenizer.encodeTargets(pairs.map(({ target }) => target));
  const examples = sources.map((source, index) => ({ source, target: targets[index]! }));
  return rankTokens(model.backend, model.network, await writableTokens(model, tokenizer), examples);
}

/** Leaves out padding, the unknown token and sentinels, all of which would vanish from the text. */
async function writableTokens({ network }: LoadedModel, tokenizer: Tokenizer): Promise<number[]> {
  const all = Array.from({ length: network.outputTable.size }, (_, token) => token);
  // Between two words, because a lone space decodes to nothing too.
  const [word = []] = await tokenizer.encodeTargets(['1']);
  const [plain, ...framed] = await tokenizer.decode([
    [word[0]!, word.at(-2)!, word.at(-2)!],
    ...all.map((token) => [word[0]!, word.at(-2)!, token, word.at(-2)!]),
  ]);
  return all.filter((token) => token === network.endToken || framed[token] !== plain);
}
