import type { Lane, TranslationJob } from '../../libs/compute/jobs.js';
import type { Pair } from '../../libs/foundation/pairs.js';
import { remembered } from '../../libs/foundation/remembered.js';
import { readShippedText, type ShippedText } from '../../libs/platform/shipped-text.js';
import { splitKey } from '../../libs/text/keys.js';

/** Sentences that the base model translates at a time, and the fewest that a training gets. */
const PAGE = 200;

type Base = Pick<TranslationJob, 'model' | 'from' | 'to'>;

/** The general text that a domain with none of its own would be trained with. */
export class StudyReplay {
  readonly #pages = new Map<string, Promise<Pair[]>>();

  private constructor(
    readonly shipped: ShippedText,
    private readonly base: Base,
    private readonly signal: AbortSignal,
  ) {}

  static async open(base: Base, heldOut: readonly string[], signal: AbortSignal): Promise<StudyReplay> {
    const { pairs, hasTargets } = await readShippedText(base, 'general');
    const barred = new Set(heldOut.map(splitKey));
    const free = pairs.filter(({ source }) => !barred.has(splitKey(source)));
    return new StudyReplay({ pairs: free, hasTargets }, base, signal);
  }

  /** Where no targets are shipped, the base model makes about one for each pair of the domain. */
  async pairsFor(domainPairs: number, lane: Lane): Promise<Pair[]> {
    const { pairs, hasTargets } = this.shipped;
    if (hasTargets) return pairs;
    const made: Pair[] = [];
    for (let start = 0; start < Math.min(domainPairs, pairs.length); start += PAGE) {
      const texts = pairs.slice(start, start + PAGE).map(({ source }) => source);
      made.push(...(await remembered(this.#pages, String(start), () => this.#translate(texts, lane))));
    }
    return made;
  }

  async #translate(texts: string[], lane: Lane): Promise<Pair[]> {
    const translations = await lane.translate({ ...this.base, texts }, { signal: this.signal });
    return texts.map((source, index) => ({ source, target: translations[index]!.text }));
  }
}
