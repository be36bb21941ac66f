import type { Amounts, OrderPlan, OrderSplit } from '../../libs/contracts/orders.js';
import { InputError } from '../../libs/foundation/errors.js';
import { needsOf, pick } from '../../libs/sampling/pick.js';
import type { Needs, Picked, Selection, Signals } from '../../libs/sampling/selection.js';
import type { OrderTerms } from '../../libs/store/order-repository.js';
import { countWords } from '../../libs/text/word-count.js';
import { defaultRounds, nextRound } from './rounds.js';
import { validationShare, wantedSample, type Stock } from './sample-sizes.js';

/** Segments that are measured to tell how long the pool's are. */
const LENGTH_SAMPLE = 1000;
/** A first order may afford only one or two validation rows, and a label cannot tell checkpoints apart. */
const MIN_VALIDATION_WORDS = 5;

export type TextKind = 'pool' | 'known' | 'heldOut' | 'general';

export interface Brief extends Pick<OrderTerms, 'strategy' | 'seed' | 'percentiles'> {
  /** All that is left to spend. With no `rounds`, its size settles how many it is spent in. */
  budget: { unit: keyof Amounts; amount: number; rounds?: number };
  /** Millionths of a dollar for a word. */
  rates: Record<OrderSplit, number>;
  stock: Stock;
}

/** The brief's budget, cut to what the pool can take, and the part of it that this order may use. */
export interface Allowance extends Pick<OrderPlan, 'unit' | 'total' | 'rounds'> {
  amount: number;
}

export interface PickedRow extends Picked {
  source: string;
  split: OrderSplit;
  micros: number;
}

/** Composes one order: a random held-out sample, then the strategy's picks. It blocks, and touches nothing else. */
export class Picker {
  readonly #texts: Record<TextKind, string[]> = { pool: [], known: [], heldOut: [], general: [] };
  #prepared: { brief: Brief; sample: PickedRow[]; selection: Selection; rounds: number } | undefined;

  add(kind: TextKind, texts: readonly string[]): void {
    for (const text of texts) this.#texts[kind].push(text);
  }

  /** Once all text is added. */
  prepare(brief: Brief): { allowance: Allowance; needs: Needs } {
    const { budget, rates, strategy, seed, percentiles } = brief;
    const { unit } = budget;
    const meanWords = this.#meanWords();
    const meanCost = Math.max(1, amountsOf(meanWords, rates.pairs)[unit]);
    const total = this.#withinPool(brief);
    const rounds = budget.rounds ?? defaultRounds(Math.round((total / meanCost) * meanWords));
    const amount = nextRound(total, rounds);
    const sample = this.#drawSample(brief, amount, amount / meanCost);
    const left = amount - sample.reduce((sum, row) => sum + amountsOf(row.words, rates[row.split])[unit], 0);
    const selection: Selection = {
      ...this.#texts,
      strategy,
      seed,
      percentiles,
      budget:
        unit === 'micros'
          ? { unit: 'words', amount: Math.floor(left / rates.pairs) }
          : { unit, amount: left },
      heldOut: [...this.#texts.heldOut, ...sample.map(({ source }) => source)],
    };
    this.#prepared = { brief, sample, selection, rounds };
    return { allowance: { unit, total, rounds, amount }, needs: needsOf(selection) };
  }

  /** The sample first, then the picks in their order of worth. */
  pick(signals: Signals): PickedRow[] {
    const { brief, sample, selection, rounds } = this.#prepared!;
    const picks = pick(selection, signals).map((picked) => this.#rowOf(picked, 'pairs', brief));
    if (picks.length > 0) return [...sample, ...picks];
    throw nothingToOrder(selection, rounds);
  }

  #meanWords(): number {
    const { pool } = this.#texts;
    const stride = Math.ceil(pool.length / LENGTH_SAMPLE);
    const measured = pool.filter((_, index) => index % stride === 0);
    return Math.max(1, measured.reduce((sum, text) => sum + countWords(text), 0) / measured.length);
  }

  /** The budget, or what the whole pool could cost if that is less. */
  #withinPool({ budget, rates }: Brief): number {
    const rate = Math.max(...Object.values(rates));
    let cost = 0;
    for (const text of this.#texts.pool) {
      cost += amountsOf(countWords(text), rate)[budget.unit];
      if (cost >= budget.amount) return budget.amount;
    }
    return cost;
  }

  /** It ends at the first segment that does not fit a third of `amount`: going on would favour short ones. */
  #drawSample(brief: Brief, amount: number, ordered: number): PickedRow[] {
    const wanted = wantedSample(brief.stock, ordered);
    const budget = { unit: 'segments', amount: wanted.test + wanted.validation } as const;
    if (budget.amount === 0) return [];
    // General text is trained on too, so a test may hold no near-copy of it.
    const known = [...this.#texts.known, ...this.#texts.general];
    const drawn = pick({ ...this.#texts, known, strategy: 'random', seed: brief.seed, budget }, {});
    let left = amount / 3;
    const afforded = drawn.filter(
      ({ words }) => (left -= amountsOf(words, brief.rates.test)[brief.budget.unit]) >= 0,
    );
    const validation = validationShare(wanted, afforded.length, brief.stock);
    const isLabel = ({ words }: Picked) => Number(words < MIN_VALIDATION_WORDS);
    return afforded
      .toSorted((first, second) => isLabel(first) - isLabel(second))
      .map((picked, index) => this.#rowOf(picked, index < validation ? 'validation' : 'test', brief));
  }

  #rowOf(picked: Picked, split: OrderSplit, { rates }: Brief): PickedRow {
    return { ...picked, source: this.#texts.pool[picked.index]!, split, micros: picked.words * rates[split] };
  }
}

function nothingToOrder({ pool, budget: { unit, amount }, strategy }: Selection, rounds: number): InputError {
  const shortest = pool.reduce((least, text) => Math.min(least, countWords(text) || least), Infinity);
  const advice = `Give a larger budget${rounds > 1 ? ', or fewer --rounds' : ''}.`;
  if (unit === 'words' && amount < shortest && shortest < Infinity) {
    return new InputError(
      `The budget is under one segment: it leaves ${amount} ${amount === 1 ? 'word' : 'words'} for this order, ` +
        `and the shortest segment of the pool has ${shortest}. ${advice}`,
    );
  }
  if (amount < 1) return new InputError(`The budget leaves no segment for this order. ${advice}`);
  return new InputError(
    `The strategy ${strategy} finds nothing within the budget but near-copies of text that is translated, held out ` +
      'or on order. Give a larger budget or another --strategy, or import more text --as pool.',
  );
}

function amountsOf(words: number, rate: number): Amounts {
  return { segments: 1, words, micros: words * rate };
}
