import type { Guide, Translation } from '../compute/jobs.js';
import type { Hypothesis, Searcher } from '../decoding/hypothesis.js';
import type { Supervision } from '../foundation/progress.js';
import { primaryLanguage } from '../foundation/pairs.js';
import type { Tokenizer } from '../models/tokenizer.js';
import { middleGap } from '../text/clauses.js';
import { raiseInitial } from '../text/folding.js';
import { cut, hasWords, originalText, type Passage, peel } from '../text/passage.js';
import { protect } from '../text/protection.js';
import { splitSentences } from '../text/sentences.js';
import { mask, type Masked, unmask } from '../text/stand-ins.js';
import { decodeWithCapitals } from './missing-capitals.js';

export interface TranslateOptions extends Supervision {
  beam?: number;
  guides?: readonly (Guide | null)[];
}

export const WARNINGS = {
  untranslated: 'The model gave no usable translation of a sentence, so its source text was kept.',
  piecewise: 'The model lost a placeholder or symbol, so the text round it was translated in pieces.',
  unreadable: "The model's vocabulary lacks the letters of a sentence, so its source text was kept.",
};

const DEFAULT_BEAM = 4;
/** t5-small collapses after about 110 target tokens, and French takes up to half as many again as English. */
const MAX_SOURCE_TOKENS = 64;
/** Long enough for the phrases that honest text repeats. */
const NO_REPEAT_NGRAM = 4;

/** The one path from text to translated text. */
export class Translator {
  readonly #tokenizer: Tokenizer;
  readonly #searcher: Searcher;

  constructor(tokenizer: Tokenizer, searcher: Searcher) {
    this.#tokenizer = tokenizer;
    this.#searcher = searcher;
  }

  /** One translation for each text, in order. */
  async translate(texts: readonly string[], options: TranslateOptions = {}): Promise<Translation[]> {
    options.signal?.throwIfAborted();
    const language = primaryLanguage(this.#tokenizer.languages.from);
    const segments = texts.map((text) => splitSentences(protect(text, this.#tokenizer.reads), language));
    const call = new Call(this.#tokenizer, this.#searcher, options);
    const sentences = await call.start(segments.flat(), 'sentence');

    let [used, done] = [0, 0];
    return Promise.all(
      segments.map(async ({ length }) => {
        used += length;
        const { text, logProbability, tokens, warnings } = await join(sentences.slice(used - length, used));
        options.onProgress?.({ stage: 'Translating', done: ++done, total: texts.length, unit: 'segments' });
        return { text, confidence: tokens > 0 ? Math.exp(logProbability / tokens) : 1, warnings };
      }),
    );
  }
}

/** Translated text, with the totals that its confidence comes from. */
interface Rendering {
  text: string;
  logProbability: number;
  tokens: number;
  warnings: string[];
}

/** A model tends to finish a `fragment` of a sentence with a full stop, which is taken off again. */
type Extent = 'sentence' | 'fragment';

/** The state of one `translate` call: every distinct input to the model is searched once. */
class Call {
  readonly #searches = new Map<string, Promise<Rendering | undefined>>();

  constructor(
    private readonly tokenizer: Tokenizer,
    private readonly searcher: Searcher,
    private readonly options: TranslateOptions,
  ) {}

  /** Hands all the passages to the searcher in one turn, and gives a promise for each. */
  async start(passages: Passage[], extent: Extent): Promise<Promise<Rendering>[]> {
    const parts = passages.map((passage) => {
      const [before, core, after] = peel(passage);
      return { before, core, after, masked: hasWords(core) && mask(core, this.tokenizer.reads) };
    });
    const inputs = [...new Set(parts.flatMap(({ masked }) => (masked ? masked.text : [])))];
    const encoded = await this.tokenizer.encodeSources(inputs);
    const ids = new Map(inputs.map((input, index) => [input, encoded[index]!]));
    this.options.signal?.throwIfAborted();

    return parts.map(async ({ before, core, after, masked }) => {
      const rendering = masked
        ? await this.#render(core, masked, ids.get(masked.text)!, extent)
        : bypass(core, extent);
      return { ...rendering, text: originalText(before) + rendering.text + originalText(after) };
    });
  }

  async #render(core: Passage, masked: Masked, source: number[], extent: Extent): Promise<Rendering> {
    if (source.length - this.tokenizer.sourceOverhead > MAX_SOURCE_TOKENS)
      return this.#inHalves(core, extent);
    const output = await this.#search(masked.text, source);
    if (!output) return kept(core, WARNINGS.untranslated);
    let text = raiseInitial(output.text, masked.text, this.tokenizer.writes);
    if (extent === 'fragment' && !masked.text.endsWith('.')) text = text.replace(/(?<=[^.])\.$/, '');
    const restored = unmask(text, masked);
    return restored === undefined ? this.#betweenSpans(core, extent) : { ...output, text: restored };
  }

  async #inHalves(core: Passage, extent: Extent): Promise<Rendering> {
    const { start, end } = middleGap(core.skeleton);
    const [left, gap, right] = cut(core, [start, end]) as [Passage, Passage, Passage];
    return join([this.#all([left], 'fragment'), verbatim(gap), this.#all([right], extent)]);
  }

  /** The last resort, which cannot lose a span because the model sees none. */
  async #betweenSpans(core: Passage, extent: Extent): Promise<Rendering> {
    const edges = Array.from(core.skeleton.matchAll(SPAN_WITH_PUNCTUATION), ({ 0: run, index }) => [
      index,
      index + run.length,
    ]);
    const pieces = cut(core, edges.flat());
    const rendering = await join([
      this.#all(pieces.slice(0, -1), 'fragment'),
      this.#all(pieces.slice(-1), extent),
    ]);
    return { ...rendering, warnings: [...rendering.warnings, WARNINGS.piecewise] };
  }

  async #all(passages: Passage[], extent: Extent): Promise<Rendering> {
    return join(await this.start(passages, extent));
  }

  /** Undefined when the model loops twice, or writes nothing. */
  #search(input: string, source: number[]): Promise<Rendering | undefined> {
    const search = this.#searches.get(input) ?? this.#searchTwice(source);
    this.#searches.set(input, search);
    return search;
  }

  async #searchTwice(source: number[]): Promise<Rendering | undefined> {
    const request = { source, beam: this.options.beam ?? DEFAULT_BEAM, signal: this.options.signal };
    let best: Hypothesis = await this.searcher.search(request);
    let text = best.ended ? await decodeWithCapitals(this.tokenizer, best.tokens) : undefined;
    if (text === undefined) {
      const banned = [this.tokenizer.unknownToken];
      best = await this.searcher.search({
        ...request,
        banned,
        ...(!best.ended && { noRepeatNgram: NO_REPEAT_NGRAM }),
      });
      [text] = best.ended ? await this.tokenizer.decode([best.tokens]) : [];
    }
    if (!text) return undefined;
    const tokens = best.tokens.length + 1;
    return { text, logProbability: best.meanLogProbability * tokens, tokens, warnings: [] };
  }
}

const SPAN_WITH_PUNCTUATION = /[("'“‘[*]{0,4}\uFFFC[^\p{L}\p{N}]*/gu;

/** Text without words needs no model. */
function bypass(passage: Passage, extent: Extent): Rendering {
  const isUnreadable = extent === 'sentence' && passage.spans.some((span) => span.isWords);
  return isUnreadable ? kept(passage, WARNINGS.unreadable) : verbatim(passage);
}

function verbatim(passage: Passage): Rendering {
  return { text: originalText(passage), logProbability: 0, tokens: 0, warnings: [] };
}

/** Source text in place of a translation, which makes the segment's confidence zero. */
function kept(passage: Passage, warning: string): Rendering {
  return { text: originalText(passage), logProbability: -Infinity, tokens: 1, warnings: [warning] };
}

async function join(parts: (Rendering | Promise<Rendering>)[]): Promise<Rendering> {
  const renderings = await Promise.all(parts.map((part) => Promise.resolve(part)));
  return {
    text: renderings.map(({ text }) => text).join(''),
    logProbability: renderings.reduce((sum, { logProbability }) => sum + logProbability, 0),
    tokens: renderings.reduce((sum, { tokens }) => sum + tokens, 0),
    warnings: [...new Set(renderings.flatMap(({ warnings }) => warnings))],
  };
}
