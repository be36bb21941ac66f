import { deal } from '../libs/compute/dealing.js';
import { note, type Timing } from './contest.js';
import { withPeakMemory } from './memory.js';
import { PythonProcess } from './python.js';

const MAX_PROCESSES = 8;
const BATCH_SIZES = [4, 8, 16, 32, 64];
/** A precision that the processor lacks can be many times as slow, so that step gets little text. */
const PRECISION_SEARCH_SIZE = 16;

export interface Setting {
  /** int8 is PyTorch's dynamic quantisation of the loaded model, for which sentence-transformers has no option. */
  precision: 'float32' | 'bfloat16' | 'int8';
  processes: number;
  threads: number;
  batch: number;
}

export interface TimedEmbedding extends Timing {
  vectors: Float32Array[];
}

/** sentence-transformers, in one process or with the texts dealt over several as Attune deals them. */
export class SentencePeer {
  readonly #processes: PythonProcess[];

  constructor(
    python: string,
    private readonly directory: string,
    private readonly cores: number,
  ) {
    const length = Math.min(cores, MAX_PROCESSES);
    this.#processes = Array.from({ length }, () => new PythonProcess(python, 'sentence_peer.py'));
  }

  versions(): Promise<Record<string, string>> {
    return this.#processes[0]!.call('versions');
  }

  /** The time is that of the slowest process's `encode`, without loading or handing over. */
  async embed(texts: string[], { processes, ...setting }: Setting): Promise<TimedEmbedding> {
    const shares = deal(texts, processes);
    const used = this.#processes.slice(0, shares.length);
    await Promise.all(used.map((peer) => peer.call('configure', { directory: this.directory, ...setting })));
    const vectors: Float32Array[] = [];
    const embedShare = async (indices: number[], place: number): Promise<number> => {
      const share = { texts: indices.map((index) => texts[index]!) };
      const answer = await used[place]!.call<{ seconds: number; vectors: string[] }>('embed', share);
      for (const [at, row] of answer.vectors.entries())
        vectors[indices[at]!] = new Float32Array(Uint8Array.from(Buffer.from(row, 'base64')).buffer);
      return answer.seconds;
    };
    return withPeakMemory(
      () => used.map(({ pid }) => pid),
      async () => ({ seconds: Math.max(...(await Promise.all(shares.map(embedShare)))), vectors }),
    );
  }

  /** Varies one thing at a time and keeps the fastest: the precision, then the processes, then the batch size. */
  async fastestSetting(texts: string[]): Promise<Setting> {
    const fastest = async (from: Setting, changes: Partial<Setting>[], sample = texts): Promise<Setting> => {
      let best = { setting: from, seconds: Infinity };
      for (const setting of changes.map((change) => ({ ...from, ...change }))) {
        const { seconds } = await this.embed(sample, setting);
        note(`Searching the peer's settings: ${describeSetting(setting)}: ${seconds.toFixed(2)} s`);
        if (seconds < best.seconds) best = { setting, seconds };
      }
      return best.setting;
    };
    const wide = { processes: 1, threads: this.cores };
    const { length } = this.#processes;
    const narrow = { processes: length, threads: Math.floor(this.cores / length) };
    let setting: Setting = { precision: 'float32', batch: 16, ...wide };
    setting = await fastest(setting, [{ precision: 'bfloat16' }, {}], texts.slice(0, PRECISION_SEARCH_SIZE));
    setting = await fastest(setting, [wide, narrow]);
    return fastest(
      setting,
      BATCH_SIZES.map((batch) => ({ batch })),
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.#processes.map((peer) => peer.close()));
  }
}

export function describeSetting({ precision, processes, threads, batch }: Setting): string {
  return `${precision}, ${processes} x ${threads} threads, batches of ${batch}`;
}
