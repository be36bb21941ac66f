import { MAX_ROUNDS } from '../../libs/contracts/orders.js';

/** No more than this is bought by default before the user has seen what it gives. */
const MAX_FIRST_WORDS = 10_000;
/** A curve needs three points. */
const MIN_ROUNDS = 3;
/** Gains go with the logarithm of the words, so rounds that grow show about as much each. */
const GROWTH = 1.5;

export function defaultRounds(words: number): number {
  if (words <= MAX_FIRST_WORDS) return 1;
  let rounds = MIN_ROUNDS;
  while (rounds < MAX_ROUNDS && nextRound(words, rounds) > MAX_FIRST_WORDS) rounds++;
  return rounds;
}

/** The first of `rounds` growing parts of `amount`. */
export function nextRound(amount: number, rounds: number): number {
  return Math.floor((amount * (GROWTH - 1)) / (GROWTH ** rounds - 1));
}
