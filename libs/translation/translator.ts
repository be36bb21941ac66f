import type { Guide, Translation } from '../compute/jobs.js';
import type { TranslationModel } from '../decoding/hypothesis.js';
import { type Languages, primaryLanguage } from '../foundation/pairs.js';
import type { Supervision } from '../foundation/progress.js';
import type { Tokenizer } from '../models/tokenizer.js';
import { Glossary } from '../terms/glossary.js';
import { takeAccelerator } from '../text/accelerators.js';
import { originalText } from '../text/passage.js';
import { protect, protectCodes } from '../text/protection.js';
import { splitSentences } from '../text/sentences.js';
import { liftTagsFromWords } from '../text/word-tags.js';
import { Recall, type Recalled } from './recall.js';
import { join, type Rendering, verbatim } from './rendering.js';
import { Searches } from './searches.js';
import { SentenceRenderer } from './sentence-renderer.js';
import { Terminology } from './terminology.js';

export interface TranslateOptions extends Supervision {
  beam?: number;
  guides?: readonly (Guide | null)[];
}

const DEFAULT_BEAM = 4;

/** The one path from text to translated text. */
export class Translator {
  readonly #languages: Languages;

  constructor(
    private readonly tokenizer: Tokenizer,
    private readonly searcher: TranslationModel,
  ) {
    const { from, to } = tokenizer.languages;
    this.#languages = { from: primaryLanguage(from), to: primaryLanguage(to) };
  }

  /** One translation for each text, in order. */
  async translate(texts: readonly string[], options: TranslateOptions = {}): Promise<Translation[]> {
    const { beam = DEFAULT_BEAM, signal, guides, onProgress } = options;
    signal?.throwIfAborted();
    const searches = new Searches(this.tokenizer, this.searcher, { beam, signal });
    let done = 0;
    return Promise.all(
      texts.map(async (text, index) => {
        const { passage, logProbability, tokens, ...rest } = await this.#segment(
          text,
          guides?.[index],
          searches,
        );
        onProgress?.({ stage: 'Translating', done: ++done, total: texts.length, unit: 'segments' });
        return {
          text: originalText(passage),
          confidence: tokens > 0 ? Math.exp(logProbability / tokens) : 1,
          ...rest,
        };
      }),
    );
  }

  async #segment(text: string, guide: Guide | null | undefined, searches: Searches): Promise<Rendering> {
    const glossary = new Glossary(guide?.terms ?? [], this.#languages);
    const recall = guide?.matches.length ? new Recall(text, guide.matches, this.#languages) : undefined;
    const whole = this.#reused(text, recall?.whole(), glossary);
    if (whole) return whole;

    const accelerator = takeAccelerator(text);
    if (accelerator) {
      const rendering = await this.#segment(accelerator.label, guide, searches);
      return { ...rendering, passage: protectCodes(accelerator.restore(originalText(rendering.passage))) };
    }

    const renderer = new SentenceRenderer(this.tokenizer, searches, glossary);
    const passage = liftTagsFromWords(protect(text, this.tokenizer.reads));
    return join(
      splitSentences(passage, this.#languages.from).map((sentence) => {
        if (!recall) return renderer.render(sentence);
        const original = originalText(sentence);
        return (
          this.#reused(original, recall.reuse(original), glossary) ??
          renderer.render(sentence, recall.precedent(original))
        );
      }),
    );
  }

  /** An exact match is the user's own word. One that was made to fit must also satisfy the glossary. */
  #reused(text: string, found: Recalled | undefined, glossary: Glossary): Rendering | undefined {
    if (!found) return undefined;
    const passage = protectCodes(found.text);
    if (!found.isExact) {
      const { missing, hasForbidden } = new Terminology(glossary, this.tokenizer, protectCodes(text)).check(
        passage,
      );
      if (missing.length > 0 || hasForbidden) return undefined;
    }
    return { ...verbatim(passage), match: found.match };
  }
}
