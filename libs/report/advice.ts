import type { Advice, DirectionReport, Forecast, RankedDirection } from '../contracts/reports.js';
import { dollars, MICROS_PER_DOLLAR } from '../foundation/money.js';
import { count } from './figures.js';

/** With fewer points the slope is mostly the prior's, so advice needs the whole interval on one side. */
const ENOUGH_POINTS = 3;

/** `leftMicros` is what remains of the domain's budget, if it has one. */
export function advise(forecast: Forecast | null, stopBelow: number, leftMicros = Infinity): Advice {
  if (!forecast) {
    const reason =
      'There is no curve yet, as no version has scores on the present test set. ' +
      'Import pairs or order some with attune select, then run attune train.';
    return { verdict: 'too-early', reason };
  }
  const { points, gain, words, micros } = forecast;
  const limit = `${stopBelow} chrF for ${count(words)} words`;
  const isClose = gain.low < stopBelow && stopBelow <= gain.high;
  const basis = `With only ${points === 1 ? 'one point' : 'two points'} on the curve, the forecast rests mostly on how such curves usually run.`;
  if (points < ENOUGH_POINTS && isClose) {
    const reason = `It is too early to say whether more words clear the limit of ${limit}. ${basis} Another round will show more.`;
    return { verdict: 'too-early', reason };
  }
  const verdict = gain.mean < stopBelow ? 'stop' : 'buy';
  const sentences = [
    verdict === 'stop'
      ? `Stop buying: the expected gain is under the limit of ${limit}.`
      : `More words are worth buying: the expected gain clears the limit of ${limit}.`,
    isClose && 'It is a close call, as the limit lies inside the interval.',
    points < ENOUGH_POINTS && basis,
    verdict === 'buy' && leftMicros < micros && `But only ${dollars(leftMicros)} of the budget is left.`,
  ];
  return { verdict, reason: sentences.filter(Boolean).join(' ') };
}

/** By the chrF that the next dollar should buy. Directions with no forecast come last. */
export function rank(directions: readonly DirectionReport[]): RankedDirection[] {
  const worth = ({ forecast }: DirectionReport) =>
    forecast ? forecast.gain.mean / Math.max(1, forecast.micros) : -Number.MAX_VALUE;
  return directions
    .toSorted((first, second) => worth(second) - worth(first))
    .map(({ domain, from, to, forecast, advice }) => ({
      domain,
      from,
      to,
      gain: forecast?.gain ?? null,
      micros: forecast?.micros ?? null,
      chrfPer100Dollars: forecast?.micros
        ? (forecast.gain.mean * 100 * MICROS_PER_DOLLAR) / forecast.micros
        : null,
      advice: advice.verdict,
    }));
}
