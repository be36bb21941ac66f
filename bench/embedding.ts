import { Command } from 'commander';
import { ComputePool } from '../libs/compute/pool.js';
import { errorMessage, InputError } from '../libs/foundation/errors.js';
import { shippedGeneral } from '../libs/foundation/examples.js';
import { resolveSentenceModel } from '../libs/models/hub/resolve.js';
import type { ModelFiles } from '../libs/models/model-files.js';
import { withoutTags } from '../libs/text/inline-codes.js';
import { meanOf } from '../libs/scoring/moments.js';
import { note } from './contest.js';
import { readDistinct } from './data.js';
import { describeSetting, SentencePeer, type Setting, type TimedEmbedding } from './embedding-peer.js';
import { attunePids, withPeakMemory } from './memory.js';
import { parseCount } from './options.js';
import { ownPython } from './python.js';
import { describeHardware, formatMemory, formatSeconds, formatSpeed, meanSeconds, table } from './report.js';

const LANGUAGES = [
  { name: 'English', from: 'en', to: 'fr', side: 'source' },
  { name: 'German', from: 'en', to: 'de', side: 'target' },
  { name: 'Arabic', from: 'ar', to: 'en', side: 'source' },
] as const;

/** Enough text to bring in every worker. */
const WARM_UP_SENTENCES_A_CORE = 40;

interface Options {
  model?: string;
  size: number;
  rounds: number;
  python?: string;
}

interface Runner {
  name: string;
  embed: (texts: string[]) => Promise<TimedEmbedding>;
  rounds: TimedEmbedding[];
}

function parseOptions(): Options {
  return new Command('npm run bench:embedding --')
    .description("Times Attune's BERT encoder beside sentence-transformers, and compares their vectors.")
    .option('--model <id>', 'hub id or folder (default: the multilingual encoder)')
    .option('--size <n>', 'sentences of each language', parseCount, 300)
    .option('--rounds <n>', 'timings of each side', parseCount, 2)
    .option('--python <path>', 'a Python that has bench/requirements.txt (default: made in bench/.work)')
    .parse()
    .opts<Options>();
}

/** `count` sentences of each language, from the shipped general text. The languages take turns. */
async function readSentences(count: number): Promise<string[]> {
  const texts: string[] = [];
  for (const [place, language] of LANGUAGES.entries()) {
    const pairs = await readDistinct(shippedGeneral(language)!, new Set());
    if (pairs.length < count)
      throw new InputError(`Only ${pairs.length} ${language.name} sentences ship. Lower --size.`);
    for (const [at, pair] of pairs.slice(0, count).entries())
      texts[at * LANGUAGES.length + place] = withoutTags(pair[language.side]);
  }
  return texts;
}

/** The time includes handing the texts to the workers, and the vectors back. */
function embedWithAttune(pool: ComputePool, model: ModelFiles, texts: string[]): Promise<TimedEmbedding> {
  // This encoder reads neither the base model nor the direction.
  const job = { encoder: { kind: 'bert' as const, model }, model, from: 'en', to: 'de', texts };
  return withPeakMemory(attunePids, async () => {
    const start = performance.now();
    const { width, data } = await pool.embed(job);
    const seconds = (performance.now() - start) / 1000;
    return { seconds, vectors: texts.map((_, row) => data.subarray(row * width, (row + 1) * width)) };
  });
}

/** The least and the mean cosine, for each language. */
function formatCosines(vectors: Float32Array[], reference: Float32Array[]): string[] {
  const cosines = vectors.map((vector, row) => {
    const other = reference[row]!;
    const product = vector.reduce((sum, value, at) => sum + value * other[at]!, 0);
    return product / Math.hypot(...vector) / Math.hypot(...other);
  });
  return LANGUAGES.map((_, place) => {
    const own = cosines.filter((_, row) => row % LANGUAGES.length === place);
    return `${Math.min(...own).toFixed(4)} / ${meanOf(own).toFixed(4)}`;
  });
}

async function contest(options: Options, model: ModelFiles, pool: ComputePool, peer: SentencePeer) {
  // The peer's settings are searched on as many other sentences, since its padding depends on their number.
  const practice = await readSentences(2 * options.size);
  const texts = practice.splice(0, options.size * LANGUAGES.length);
  const best = await peer.fastestSetting(practice);
  const peerAt = (setting: Setting): Runner => ({
    name: `sentence-transformers (${describeSetting(setting)})`,
    embed: (some) => peer.embed(some, setting),
    rounds: [],
  });
  const ours: Runner = {
    name: 'Attune (int8)',
    embed: (some) => embedWithAttune(pool, model, some),
    rounds: [],
  };
  const theirs = peerAt(best);
  const runners = [ours, theirs, peerAt({ ...best, precision: 'int8' })];
  for (let round = 0; round < options.rounds; round++) {
    // Going back and forth cancels a steady drift in the machine's speed.
    for (const { name, embed, rounds } of round % 2 === 0 ? runners : runners.toReversed()) {
      await embed(practice.slice(0, WARM_UP_SENTENCES_A_CORE * pool.cores));
      rounds.push(await embed(texts));
      note(`${name}: ${rounds.at(-1)!.seconds.toFixed(2)} s`);
    }
  }
  const reference =
    best.precision === 'float32'
      ? theirs.rounds[0]!
      : await peer.embed(texts, { ...best, precision: 'float32' });
  return table(
    ['Encoder', 'Seconds', 'Sentences/s', 'Speed', ...LANGUAGES.map(({ name }) => name), 'Peak MB'],
    runners.map(({ name, rounds }) => [
      name,
      formatSeconds(rounds),
      (texts.length / meanSeconds(rounds)).toFixed(0),
      formatSpeed(rounds, theirs.rounds),
      ...formatCosines(rounds[0]!.vectors, reference.vectors),
      formatMemory(rounds),
    ]),
  );
}

async function main(): Promise<void> {
  const options = parseOptions();
  const model = await resolveSentenceModel(options.model);
  const pool = new ComputePool();
  const peer = new SentencePeer(options.python ?? ownPython(), model.directory, pool.cores);
  try {
    const versions = Object.entries({ Node: process.versions.node, ...(await peer.versions()) });
    const paragraphs = [
      `${describeHardware(pool.cores)}. ${versions.map((entry) => entry.join(' ')).join(', ')}.`,
      `${model.id}@${model.revision.slice(0, 7)}, ${options.size} sentences of each language, with the model loaded.`,
      await contest(options, model, pool, peer),
      'Under each language: the least and the mean cosine to sentence-transformers in float32.',
    ];
    console.log(paragraphs.join('\n\n'));
  } finally {
    await Promise.all([pool.close(), peer.close()]);
  }
}

try {
  await main();
} catch (error) {
  note(errorMessage(error));
  process.exitCode = error instanceof InputError ? 2 : 1;
}
