import type { Searcher } from '../decoding/hypothesis.js';
import { combine } from '../decoding/steering.js';
import type { Tokenizer } from '../models/tokenizer.js';
import { loops } from '../text/soundness.js';
import { MatchSteering } from './match-steering.js';
import { decodeWithCapitals } from './missing-capitals.js';
import { type Goal, PhraseSteering } from './phrase-steering.js';

/** What the model is shown, and what its search leans to. */
export interface Query {
  input: string;
  goals: Goal[];
  /** A stored translation in the model's own spelling, and how much say it has, from 0 to 1. */
  precedent?: { target: string; weight: number };
}

export interface Output {
  text: string;
  logProbability: number;
  tokens: number;
}

/** t5-small collapses after about 110 target tokens, and French takes up to half as many again as English. */
const MAX_SOURCE_TOKENS = 64;
/** No vocabulary has pieces long enough to fit more into that. */
const MAX_SOURCE_CHARACTERS = 16 * MAX_SOURCE_TOKENS;
/** Long enough for the phrases that honest text repeats. */
const NO_REPEAT_NGRAM = 4;

/** The searches of one `translate` call. Equal queries are searched once. */
export class Searches {
  readonly #outcomes = new Map<string, Promise<Output | 'too long' | undefined>>();
  /** Inputs asked for in this turn, which reach the searcher together so that it can sort them. */
  #batch: { inputs: string[]; encoded: Promise<number[][]> } | undefined;

  constructor(
    private readonly tokenizer: Tokenizer,
    private readonly searcher: Searcher,
    private readonly options: { beam: number; signal?: AbortSignal },
  ) {}

  /** Undefined when the model loops twice, or writes nothing. */
  run(query: Query): Promise<Output | 'too long' | undefined> {
    if (query.input.length > MAX_SOURCE_CHARACTERS) return Promise.resolve('too long');
    const key = JSON.stringify(query);
    const outcome = this.#outcomes.get(key) ?? this.#searchTwice(query);
    this.#outcomes.set(key, outcome);
    return outcome;
  }

  async #searchTwice(query: Query): Promise<Output | 'too long' | undefined> {
    const { tokenizer, searcher } = this;
    const source = await this.#encode(query.input);
    this.options.signal?.throwIfAborted();
    if (source.length - tokenizer.sourceOverhead > MAX_SOURCE_TOKENS) return 'too long';
    const request = { ...this.options, source, steering: combine(await this.#steerings(query)) };
    let best = await searcher.search(request);
    let text = best.ended ? await decodeWithCapitals(tokenizer, best.tokens) : undefined;
    const hasLooped = !best.ended || loops(query.input, text ?? '');
    if (hasLooped || text === undefined) {
      const banned = [tokenizer.unknownToken];
      best = await searcher.search({ ...request, banned, ...(hasLooped && { noRepeatNgram: NO_REPEAT_NGRAM }) });
      [text] = best.ended ? await tokenizer.decode([best.tokens]) : [];
    }
    if (!text || loops(query.input, text)) return undefined;
    const tokens = best.tokens.length + 1;
    return { text, logProbability: best.meanLogProbability * tokens, tokens };
  }

  async #steerings({ goals, precedent }: Query) {
    const targets = await this.tokenizer.encodeTargets(precedent ? [precedent.target] : []);
    return [
      ...(goals.length > 0 ? [new PhraseSteering(this.tokenizer.lexicons.target, goals)] : []),
      ...targets.map((target) => new MatchSteering(target, precedent!.weight)),
    ];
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
