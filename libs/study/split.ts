import { InputError } from '../foundation/errors.js';
import type { Pair } from '../foundation/pairs.js';
import { countWords } from '../text/word-count.js';
import type { RankedPair } from './corpus.js';
import type { StudyPlan } from './plan.js';

export const VALIDATION_PAIRS = 30;
/** The standard error of a chrF difference is then about 0.5. */
const DEFAULT_TEST_PAIRS = 300;
const DEFAULT_TEST_SHARE = 0.25;
const FEWEST_TEST_PAIRS = 10;

export interface StudySplit {
  test: Pair[];
  validation: Pair[];
  /** Holds no near-copy of the other two. */
  pool: Pair[];
  /** What can be bought: only one of several near-copies is ever picked. */
  poolWords: number;
}

/** Both lists are in the order of their ranks. Refuses a plan that the pairs cannot carry. */
export function splitPairs(
  pairs: readonly RankedPair[],
  ownTest: readonly RankedPair[] | undefined,
  plan: Pick<StudyPlan, 'unit' | 'budgets' | 'testSize' | 'poolSize'>,
): StudySplit {
  const tested = new Set(ownTest?.map(({ rank }) => rank));
  const distinct = firstOfEachRank(pairs).filter(({ rank }) => !tested.has(rank));
  const usualSize = Math.min(DEFAULT_TEST_PAIRS, Math.floor(DEFAULT_TEST_SHARE * distinct.length));
  const testSize = ownTest ? 0 : (plan.testSize ?? Math.max(FEWEST_TEST_PAIRS, usualSize));
  if (ownTest && ownTest.length < FEWEST_TEST_PAIRS) {
    throw new InputError(
      `The test file has ${ownTest.length} usable pairs, and a study needs ${FEWEST_TEST_PAIRS}. Give a larger one, or leave out --test.`,
    );
  }
  if (distinct.length <= VALIDATION_PAIRS + testSize) {
    const needs = ownTest ? 'that are not in the test file' : `of which ${testSize} are for the test`;
    throw new InputError(
      `There are too few pairs: ${distinct.length} distinct ones ${needs}. Validation takes ${VALIDATION_PAIRS}, ` +
        `which leaves none to pick from. Give more pairs${plan.testSize && !ownTest ? ', or a smaller --test-size' : ''}.`,
    );
  }

  const validation = distinct.slice(0, VALIDATION_PAIRS);
  const test =
    ownTest?.slice(0, plan.testSize) ?? distinct.slice(VALIDATION_PAIRS, VALIDATION_PAIRS + testSize);
  const heldOut = new Set([...tested, ...[...validation, ...test].map(({ rank }) => rank)]);
  const pool = pairs.filter(({ rank }) => !heldOut.has(rank)).slice(0, plan.poolSize);
  const words = firstOfEachRank(pool).map(({ source }) => countWords(source));
  const poolWords = words.reduce((sum, count) => sum + count, 0);
  checkBudgets(plan, { words: poolWords, segments: pool.length }, words);
  return { test: unranked(test), validation: unranked(validation), pool: unranked(pool), poolWords };
}

function unranked(pairs: readonly RankedPair[]): Pair[] {
  return pairs.map(({ source, target }) => ({ source, target }));
}

function firstOfEachRank(pairs: readonly RankedPair[]): RankedPair[] {
  return pairs.filter(({ rank }, index) => rank !== pairs[index - 1]?.rank);
}

function checkBudgets(
  { unit, budgets }: Pick<StudyPlan, 'unit' | 'budgets'>,
  pool: Record<StudyPlan['unit'], number>,
  lengths: readonly number[],
): void {
  if (budgets.at(-1)! > pool[unit]) {
    throw new InputError(
      `A budget of ${budgets.at(-1)} ${unit} is over the pool, which has ${pool[unit]} once the test and ` +
        'validation pairs are held out. Give smaller budgets, or more pairs.',
    );
  }
  const shortest = lengths.reduce((least, words) => (words > 0 ? Math.min(least, words) : least), Infinity);
  if (unit === 'words' && budgets[0]! < shortest) {
    throw new InputError(
      `A budget of ${budgets[0]} words buys nothing: the pool's shortest segment has ${shortest}. Give larger budgets.`,
    );
  }
}
