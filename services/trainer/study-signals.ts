import type { Vectors } from '../../libs/embedding/vectors.js';
import type { Needs, Signals } from '../../libs/sampling/selection.js';
import { textHash } from '../../libs/store/hashes.js';
import type { StudyRepository } from '../../libs/store/study-repository.js';

/** The model whose uncertainty is asked for. */
export interface AskedModel {
  id: string;
  /** Undefined for the base. It may have to be trained again, so it is asked for only when needed. */
  adapterPath(): Promise<string | undefined>;
}

/**
 * Measures each text once in a study. Uncertainty is stored as well: it is slow to get, and varies in its last
 * digits with the batch, so that a study which measured it again might pick other segments than it had paid for.
 */
export class StudySignals {
  readonly #vectors = new Map<string, Float32Array>();

  constructor(
    private readonly studies: StudyRepository,
    private readonly measure: (needs: Needs, adapterPath?: string) => Promise<Signals>,
  ) {}

  async of({ vectors, uncertainty }: Needs, model: AskedModel): Promise<Signals> {
    return {
      vectors: vectors.length > 0 ? await this.#vectorsOf(vectors) : undefined,
      uncertainty: uncertainty.length > 0 ? await this.#uncertaintyOf(uncertainty, model) : undefined,
    };
  }

  async #vectorsOf(texts: readonly string[]): Promise<Vectors> {
    const missing = [...new Set(texts)].filter((text) => !this.#vectors.has(text));
    if (missing.length > 0) {
      const { width, data } = (await this.measure({ vectors: missing, uncertainty: [] })).vectors!;
      missing.forEach((text, row) => this.#vectors.set(text, data.subarray(row * width, (row + 1) * width)));
    }
    const width = this.#vectors.get(texts[0]!)!.length;
    const data = new Float32Array(texts.length * width);
    texts.forEach((text, row) => data.set(this.#vectors.get(text)!, row * width));
    return { width, data };
  }

  async #uncertaintyOf(texts: readonly string[], model: AskedModel): Promise<Float32Array> {
    const known = await this.studies.uncertainties(model.id);
    const missing = [...new Set(texts)].filter((text) => !known.has(textHash(text)));
    if (missing.length > 0) {
      const { uncertainty } = await this.measure(
        { vectors: [], uncertainty: missing },
        await model.adapterPath(),
      );
      const measured = missing.map((text, index) => ({ hash: textHash(text), nats: uncertainty![index]! }));
      await this.studies.addUncertainties(model.id, measured);
      for (const { hash, nats } of measured) known.set(hash, nats);
    }
    return Float32Array.from(texts, (text) => known.get(textHash(text))!);
  }
}
