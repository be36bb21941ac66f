import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installedPath } from '../libs/foundation/installation.js';
import { primaryLanguage, type Pair } from '../libs/foundation/pairs.js';
import { alignSentences } from '../libs/text/alignment.js';
import { recipeSchema } from '../libs/training/recipe.js';
import { type Contest, note, type Timing } from './contest.js';
import { withPeakMemory } from './memory.js';
import { PythonProcess, WORK_DIRECTORY } from './python.js';

const SCRIPT = 'peft_peer.py';
const MODELS_DIRECTORY = join(WORK_DIRECTORY, 'ctranslate2');

export interface PeftTraining extends Timing {
  steps: number;
  precision: string;
  /** The base model with the adapter merged in, converted for CTranslate2. */
  directory: string;
}

/** PyTorch + PEFT in one warm process, which also makes CTranslate2's models. These are kept between runs. */
export class Peft {
  readonly #contest: Contest;
  readonly #process: PythonProcess;
  readonly versions: Record<string, string>;
  /** Pairs go in as the sentences that Attune's pipeline aligns, with the same share of general text. */
  readonly #input: { pairs: Pair[]; general: Pair[]; general_share: number };
  #precision: string | undefined;

  private constructor(contest: Contest, peer: PythonProcess, versions: Record<string, string>) {
    this.#contest = contest;
    this.#process = peer;
    this.versions = versions;
    this.#input = {
      pairs: sentencePairs(contest, contest.data.training),
      general: contest.data.general,
      general_share: recipeSchema.parse({}).generalShare,
    };
  }

  static async start(contest: Contest): Promise<Peft> {
    const peer = new PythonProcess(contest.python, SCRIPT);
    await peer.call('load', {
      directory: contest.model.directory,
      prefix: contest.prefix,
      threads: contest.cores,
    });
    mkdirSync(MODELS_DIRECTORY, { recursive: true });
    return new Peft(contest, peer, await peer.call('versions'));
  }

  async baseModel(): Promise<string> {
    const output = this.#directoryFor('base');
    if (!existsSync(output)) await this.#process.call('convert', { output, adapted: false });
    return output;
  }

  async adaptedModel(seed: number): Promise<string> {
    const directory = this.#directoryFor([this.#input, seed]);
    return existsSync(directory) ? directory : (await this.train(seed)).directory;
  }

  async train(seed: number): Promise<PeftTraining> {
    const precision = (this.#precision ??= await this.#warmUp());
    note(`Training PEFT in ${precision}, seed ${seed}`);
    const timing = await withPeakMemory(
      () => [this.#process.pid],
      () =>
        this.#process.call<{ seconds: number; steps: number }>('train', { ...this.#input, seed, precision }),
    );
    const directory = this.#directoryFor([this.#input, seed]);
    rmSync(directory, { recursive: true, force: true });
    await this.#process.call('convert', { output: directory, adapted: true });
    return { ...timing, precision, directory };
  }

  close(): Promise<void> {
    return this.#process.close();
  }

  /** Gives the faster precision. */
  async #warmUp(): Promise<string> {
    const { pairs } = this.#input;
    const precision = await this.#process.call<string>('fastest_precision', { pairs });
    await this.#process.call('train', { ...this.#input, pairs: pairs.slice(0, 2), seed: 0, precision });
    return precision;
  }

  #directoryFor(training: unknown): string {
    const { model, prefix } = this.#contest;
    const script = readFileSync(installedPath('bench', 'peers', SCRIPT), 'utf8');
    const identity = JSON.stringify([model.revision, prefix, this.versions, script, training]);
    return join(MODELS_DIRECTORY, createHash('sha256').update(identity).digest('hex').slice(0, 16));
  }
}

function sentencePairs({ options }: Contest, pairs: Pair[]): Pair[] {
  const languages = { from: primaryLanguage(options.from), to: primaryLanguage(options.to) };
  const plain = (skeleton: string) => ({ skeleton, spans: [] });
  return pairs
    .flatMap(({ source, target }) =>
      alignSentences({ source: plain(source), target: plain(target) }, languages),
    )
    .map(({ source, target }) => ({ source: source.skeleton.trim(), target: target.skeleton.trim() }));
}
