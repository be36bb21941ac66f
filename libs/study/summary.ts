import type { Estimate, StrategySummary, StudyCell, StudyRun, StudySummary } from '../contracts/studies.js';
import { groupBy } from '../foundation/group-by.js';
import { Chrf } from '../scoring/chrf.js';
import { meanInterval } from '../scoring/intervals.js';
import { backtest, expectedNoise } from '../scoring/learning-curve.js';
import { meanOf } from '../scoring/moments.js';
import { TestResamples, type Arm } from './arm.js';
import type { ScoredRun } from './outcome.js';
import { pairedGain } from './paired-gain.js';
import { wordsShare } from './words-share.js';

/** The runs of one strategy with one number of epochs. */
interface Series extends Pick<StudyRun, 'strategy' | 'epochs'> {
  runs: ScoredRun[];
  arm: Arm;
}

/** `runs` is a whole grid with a random arm, and `base` the base model's chrF. */
export function summarise({ base, runs }: { base: number; runs: readonly ScoredRun[] }): StudySummary {
  const resamples = new TestResamples();
  const series = grouped(runs, ({ strategy, epochs }) => `${strategy} ${epochs}`).map((own): Series => ({
    strategy: own[0]!.strategy,
    epochs: own[0]!.epochs,
    runs: own,
    arm: resamples.armOf(own),
  }));
  const randomWith = (epochs: number | null) =>
    series.find((one) => one.strategy === 'random' && one.epochs === epochs)!;
  const best = grouped(series, ({ strategy }) => strategy).map(bestOnValidation);
  const bestRandom = best.find(({ strategy }) => strategy === 'random')!;
  const testSegments = runs[0]!.chrfCounts.length / new Chrf().width;
  const forecasts = backtest(curvesOf({ base, runs, testSegments }));
  return {
    cells: series.flatMap((one) => cellsOf(one, randomWith(one.epochs))),
    strategies: best.map((one) => compare(one, bestRandom)),
    backtest: forecasts.forecasts > 0 ? forecasts : null,
  };
}

/** A learning curve for each strategy, number of epochs and seed, as `backtest` takes them. */
export function curvesOf(study: {
  base: number;
  runs: readonly StudyRun[];
  testSegments: number;
}): Parameters<typeof backtest>[0] {
  return grouped(study.runs, ({ strategy, epochs, seed }) => `${strategy} ${epochs} ${seed}`).map((own) => ({
    base: study.base,
    noise: expectedNoise(study.testSegments),
    // A strategy that has run out of segments repeats its last model, which is no new point.
    points: grouped(own, ({ id }) => id)
      .map(([run]) => ({ words: run!.bought.words, chrf: run!.chrf }))
      .filter(({ words }) => words > 0),
  }));
}

function cellsOf({ strategy, epochs, runs, arm }: Series, random: Series): StudyCell[] {
  const byBudget = grouped(
    runs.toSorted((first, second) => first.budget - second.budget),
    ({ budget }) => budget,
  );
  return byBudget.map((own, index) => {
    const column = (whole: Arm) => whole.map((points) => [points[index]!]);
    return {
      strategy,
      epochs,
      budget: own[0]!.budget,
      bought: {
        words: meanOf(own.map(({ bought }) => bought.words)),
        segments: meanOf(own.map(({ bought }) => bought.segments)),
      },
      bleu: overSeeds(own.map(({ bleu }) => bleu)),
      chrf: overSeeds(own.map(({ chrf }) => chrf)),
      ter: overSeeds(own.map(({ ter }) => ter)),
      gain: strategy === 'random' ? null : pairedGain([{ arm: column(arm), random: column(random.arm) }]),
      trainSeconds: meanOf(own.map(({ trainSeconds }) => trainSeconds)),
    };
  });
}

function compare({ strategy, epochs, arm }: Series, random: Series): StrategySummary {
  if (strategy === 'random') return { strategy, epochs, gain: null, wordsShare: null };
  const contests = [{ arm, random: random.arm }];
  return { strategy, epochs, gain: pairedGain(contests), wordsShare: wordsShare(contests) };
}

function bestOnValidation(candidates: readonly Series[]): Series {
  const loss = ({ runs }: Series) => meanOf(runs.flatMap(({ validationLoss }) => validationLoss ?? []));
  return candidates.reduce((best, other) => (loss(other) < loss(best) ? other : best));
}

function overSeeds(values: readonly number[]): Estimate {
  return values.length > 1 ? meanInterval(values) : { mean: values[0]!, low: null, high: null };
}

/** In the order in which each key first comes. */
function grouped<T>(items: readonly T[], keyOf: (item: T) => string | number): T[][] {
  return [...groupBy(items, keyOf).values()];
}
