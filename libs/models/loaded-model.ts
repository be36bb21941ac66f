import { BatchSearcher } from '../decoding/batch-searcher.js';
import type { TranslationModel } from '../decoding/hypothesis.js';
import { remembered } from '../foundation/remembered.js';
import type { Backend, Program } from '../tensor/operations.js';
import type { Adapter } from './adapter.js';
import { Forcer } from './forcer.js';
import type { Network } from './network.js';
import { CachedDecoder } from './stepwise/cached-decoder.js';
import { OutputLayer, shortlistOf } from './stepwise/output-layer.js';
import { compileEncode, compileStep } from './stepwise/programs.js';

export interface OpenSearcher extends TranslationModel {
  release(): Promise<void>;
}

/** A base model on a back end. All adapters on the same matrices share one copy of its weights. */
export class LoadedModel {
  readonly #programs = new Map<string, Promise<Program>>();
  readonly #forcers = new Map<string, Promise<Forcer>>();

  constructor(
    readonly backend: Backend,
    readonly network: Network,
  ) {}

  /** The search may write `tokens`, the adapter's tokens, and those of each sentence's own source. */
  async openSearcher(adapter: Adapter, tokens: Iterable<number>, lanes?: number): Promise<OpenSearcher> {
    const { backend, network } = this;
    const adapted = [...adapter.tensors.keys()];
    const shortlist = shortlistOf(network, Int32Array.from(tokens));
    const output = await OutputLayer.compile(backend, network, shortlist.tokens, adapter.tokens);

    const shared = (name: string, compile: () => Promise<Program>) =>
      remembered(this.#programs, `${name} ${adapted.toSorted().join()}`, compile);
    const searcher = new BatchSearcher(async (beam) => {
      // Never one cell, because a product of one row rounds differently; narrow beams share one program.
      const beamCells = Math.ceil(beam / 4) * 4;
      const [encode, step] = await Promise.all([
        shared('encode', () => compileEncode(backend, network, adapted)),
        shared(`step ${beamCells} ${shortlist.matrix.key}`, () =>
          compileStep(backend, network, { adapted, beamCells, outputLayer: shortlist.matrix }),
        ),
      ]);
      return new CachedDecoder(network, { encode, step, beamCells }, output, adapter);
    }, lanes);
    const force: TranslationModel['force'] = async (pair) => {
      const key = `${shortlist.matrix.key} ${adapted.toSorted().join()}`;
      const forcer = await remembered(this.#forcers, key, () =>
        Forcer.compile(backend, network, shortlist, adapted),
      );
      return (await forcer.force([pair], Object.fromEntries(adapter.tensors)))[0]!;
    };
    return { search: (request) => searcher.search(request), force, release: () => output.release() };
  }

  async close(): Promise<void> {
    for (const program of [...this.#programs.values(), ...this.#forcers.values()])
      await (await program).release();
    this.#programs.clear();
    this.#forcers.clear();
    this.network.close();
  }
}
