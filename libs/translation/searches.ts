import type { TranslationModel } from '../decoding/hypothesis.js';
import { combine } from '../decoding/steering.js';
import type { Pair } from '../foundation/pairs.js';
import type { Tokenizer } from '../models/tokenizer.js';
import type { Range } from '../text/passage.js';
import { loops } from '../text/soundness.js';
import { type Compared, MatchSteering, type Template, worthsOf } from './match-steering.js';
import { decodeWithCapitals } from './missing-capitals.js';
import { type Aim, type Goal, PhraseSteering } from './phrase-steering.js';

/** What the model is shown, and what its search leans to. */
export interface Query {
  input: string;
  goals: Goal[];
  /** A stored pair, as the model would be shown it and could write it. */
  precedent?: Pair;
}

export interface Output {
  text: string;
  logProbability: number;
  tokens: number;
  /** The characters in the longest stretch of the input that the model never looked at; of its new words, under a precedent. */
  overlooked: number;
}

/** `unusable` when the model loops twice, or writes nothing. */
type Outcome = Output | 'too long' | 'unusable';

/** t5-small collapses after about 110 target tokens, and French takes up to half as many again as English. */
const MAX_SOURCE_TOKENS = 64;
/** No vocabulary has pieces long enough to fit more into that. */
const MAX_SOURCE_CHARACTERS = 16 * MAX_SOURCE_TOKENS;
/** Long enough for the phrases that honest text repeats. */
const NO_REPEAT_NGRAM = 4;
/** A stored pair that is longer has the same, cautious number of nats on each token. */
const MOST_FORCED_TOKENS = 160;
const UNMEASURED_BOOST = 4;
/** A token that never gets this share of the attention was not translated. */
const GLANCE = 0.15;

/** The searches of one `translate` call. Equal queries are searched once. */
export class Searches {
  readonly #outcomes = new Map<string, Promise<Outcome>>();
  /** Inputs asked for in this turn, which reach the searcher together so that it can sort them. */
  #batch: { inputs: string[]; encoded: Promise<number[][]> } | undefined;

  constructor(
    private readonly tokenizer: Tokenizer,
    private readonly searcher: TranslationModel,
    private readonly options: { beam: number; signal?: AbortSignal },
  ) {}

  run(query: Query): Promise<Outcome> {
    if (query.input.length > MAX_SOURCE_CHARACTERS) return Promise.resolve('too long');
    const key = JSON.stringify(query);
    const outcome = this.#outcomes.get(key) ?? this.#searchTwice(query);
    this.#outcomes.set(key, outcome);
    return outcome;
  }

  async #searchTwice(query: Query): Promise<Outcome> {
    const { tokenizer, searcher } = this;
    const source = await this.#encode(query.input);
    this.options.signal?.throwIfAborted();
    if (source.length - tokenizer.sourceOverhead > MAX_SOURCE_TOKENS) return 'too long';
    const template = query.precedent && (await this.#template(query.precedent, source));
    const watched = template?.source.changed ?? [...source.keys()].slice(tokenizer.sourceOverhead - 1, -1);
    const steerings = [
      ...(query.goals.length > 0 ? [new PhraseSteering(this.#aim(query.goals, source))] : []),
      ...(template ? [new MatchSteering(template)] : []),
    ];
    const offered = tokenizer.lexicons.target.cognates(query.input);
    const request = { ...this.options, caller: this, source, offered, steering: combine(steerings) };
    // A term's target may be far longer than its source, as when it spells out an acronym.
    const stems = query.goals.flatMap(({ phrases }) => phrases.flat().map(({ stem }) => stem));
    const expected = query.input + stems.join('');
    let best = await searcher.search(request);
    let text = best.ended ? await decodeWithCapitals(tokenizer, best.tokens) : undefined;
    const hasLooped = !best.ended || loops(expected, text ?? '');
    if (hasLooped || text === undefined) {
      const banned = [tokenizer.unknownToken];
      best = await searcher.search({
        ...request,
        banned,
        ...(hasLooped && { noRepeatNgram: NO_REPEAT_NGRAM }),
      });
      [text] = best.ended ? await tokenizer.decode([best.tokens]) : [];
    }
    if (!text || loops(expected, text)) return 'unusable';
    const tokens = best.tokens.length + 1;
    return {
      text,
      logProbability: best.meanLogProbability * tokens,
      tokens,
      overlooked: this.#overlooked(watched, source, best.coverage),
    };
  }

  #overlooked(watched: readonly number[], source: number[], coverage: Float32Array): number {
    let [longest, run] = [0, 0];
    for (const [index, at] of watched.entries()) {
      if (coverage[at]! >= GLANCE || watched[index - 1] !== at - 1) run = 0;
      if (coverage[at]! < GLANCE) run += this.tokenizer.lexicons.source.piece(source[at]!).length;
      longest = Math.max(longest, run);
    }
    return longest;
  }

  /** A source's own tokens, without those of the task and the end token. */
  #words(source: readonly number[]): Range {
    return { start: this.tokenizer.sourceOverhead - 1, end: source.length - 1 };
  }

  #aim(goals: Goal[], source: number[]): Aim {
    const { lexicons } = this.tokenizer;
    const words = this.#words(source);
    const locate = (text: string) =>
      lexicons.source.locate(source.slice(words.start), text).map((at) => at + words.start);
    const focuses = goals.map(({ sources }) => [...new Set(sources.flatMap(locate))]);
    return { lexicon: lexicons.target, goals, focuses, words };
  }

  async #template(precedent: Pair, source: number[]): Promise<Template> {
    const { lexicons } = this.tokenizer;
    const stored = await this.#encode(precedent.source);
    const [tokens = []] = await this.tokenizer.encodeTargets([precedent.target]);
    const compare = (own: number[], other: number[]): Compared => ({
      words: this.#words(own),
      changed: lexicons.source.changed(own, other),
    });
    const boosts =
      Math.max(stored.length, tokens.length) > MOST_FORCED_TOKENS
        ? tokens.map(() => UNMEASURED_BOOST)
        : worthsOf(await this.searcher.force({ source: stored, target: tokens }), compare(stored, source));
    return { tokens, boosts, source: compare(source, stored) };
  }

  async #encode(input: string): Promise<number[]> {
    if (!this.#batch) {
      const inputs: string[] = [];
      const encoded = new Promise((resolve) => setImmediate(resolve)).then(() => {
        this.#batch = undefined;
        return this.tokenizer.encodeSources(inputs);
      });
      this.#batch = { inputs, encoded };
    }
    const { inputs, encoded } = this.#batch;
    const place = inputs.push(input) - 1;
    return (await encoded)[place]!;
  }
}
