import { createHash } from 'node:crypto';
import { BatchSearcher, type BatchSettings } from '../decoding/batch-searcher.js';
import type { Searcher } from '../decoding/hypothesis.js';
import { remembered } from '../foundation/remembered.js';
import type { Backend, Program } from '../tensor/operations.js';
import type { Adapter } from './adapter.js';
import type { Network } from './network.js';
import { CachedDecoder } from './stepwise/cached-decoder.js';
import { OutputLayer } from './stepwise/output-layer.js';
import { compileEncode, compileStep } from './stepwise/programs.js';

export interface OpenSearcher extends Searcher {
  release(): Promise<void>;
}

/** A base model on a back end. All adapters on the same matrices share one copy of its weights. */
export class LoadedModel {
  readonly #programs = new Map<string, Promise<Program>>();

  constructor(
    readonly backend: Backend,
    readonly network: Network,
  ) {}

  /** The search may write `tokens`, the adapter's tokens, and those of each sentence's own source. */
  async openSearcher(
    adapter: Adapter,
    tokens: Iterable<number>,
    settings?: BatchSettings,
  ): Promise<OpenSearcher> {
    const { backend, network } = this;
    const adapted = [...adapter.tensors.keys()];
    const listed = Int32Array.from(new Set([...tokens, ...adapter.tokens]));
    const listKey = `${network.key} output ${createHash('sha256').update(listed).digest('hex')}`;
    const output = await OutputLayer.compile(backend, network, listed, listKey);

    const shared = (name: string, compile: () => Promise<Program>) =>
      remembered(this.#programs, `${name} ${adapted.toSorted().join()}`, compile);
    const searcher = new BatchSearcher(async (beam) => {
      // At least two cells, because a product of one row rounds differently; narrow beams share one program.
      const beamCells = Math.ceil(beam / 4) * 4;
      const [encode, step] = await Promise.all([
        shared('encode', () => compileEncode(backend, network, adapted)),
        shared(`step ${beamCells}`, () => compileStep(backend, network, adapted, beamCells)),
      ]);
      return new CachedDecoder(network, { encode, step, beamCells }, output, adapter);
    }, settings);
    return { search: (request) => searcher.search(request), release: () => output.release() };
  }

  async close(): Promise<void> {
    for (const program of this.#programs.values()) await (await program).release();
    this.#programs.clear();
    this.network.close();
  }
}
