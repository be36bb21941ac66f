import { setImmediate } from 'node:timers/promises';
import type { Lane } from '../../libs/compute/jobs.js';
import type { StudyRun } from '../../libs/contracts/studies.js';
import type { Pair } from '../../libs/foundation/pairs.js';
import type { Progress } from '../../libs/foundation/progress.js';
import { remembered } from '../../libs/foundation/remembered.js';
import { needsOf, pick } from '../../libs/sampling/pick.js';
import type { Selection } from '../../libs/sampling/selection.js';
import type { StudyRepository } from '../../libs/store/study-repository.js';
import type { RunOutcome, ScoredRun } from '../../libs/study/outcome.js';
import { chainsOf, countRuns, type Chain, type StudyPlan } from '../../libs/study/plan.js';
import type { StudyModel } from './study-model.js';
import type { StudySignals } from './study-signals.js';

export interface StudySetting extends Pick<Selection, 'heldOut' | 'general'> {
  plan: StudyPlan;
  pool: readonly Pair[];
  base: StudyModel;
  signals: StudySignals;
  studies: StudyRepository;
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

export interface StudyOutcome {
  base: RunOutcome;
  /** By strategy, epochs, seed and budget. */
  runs: ScoredRun[];
  reusedRuns: number;
}

interface Purchase {
  pairs: Pair[];
  words: number;
}

/** Does each run of a study that has no stored outcome, side by side on lanes. */
export class StudyRunner {
  readonly #sources: string[];
  readonly #purchases = new Map<string, Promise<Purchase>>();
  readonly #outcomes = new Map<string, Promise<{ outcome: RunOutcome; isReused: boolean }>>();
  #doneRuns = 0;
  #reusedRuns = 0;

  constructor(private readonly setting: StudySetting) {
    this.#sources = setting.pool.map(({ source }) => source);
  }

  /** `abort` must abort the setting's signal: it is how the first failure stops the other lanes. */
  async run(lanes: readonly Lane[], abort: (reason: unknown) => void): Promise<StudyOutcome> {
    const { plan, base, signal, onProgress } = this.setting;
    const chains = chainsOf(plan);
    // First, so that a bad encoder or strategy is refused before anything is trained.
    for (const [done, chain] of chains.entries()) {
      onProgress({ stage: 'Picking segments', done, total: chains.length, unit: 'runs' });
      await this.#buy(chain, { model: base, amount: chain.budgets[0]! }, lanes[0]!);
    }

    this.#showProgress();
    const results = new Map<Chain, ScoredRun[]>();
    const jobs = [
      ...chains
        .toSorted((first, second) => effort(second) - effort(first))
        .map((chain) => async (lane: Lane) => results.set(chain, await this.#follow(chain, lane))),
      (lane: Lane) => this.#outcomeOf(base, lane),
    ];
    const work = async (lane: Lane) => {
      while (jobs.length > 0 && !signal.aborted) await jobs.shift()!(lane);
    };
    await Promise.all(lanes.map((lane) => work(lane).catch(abort)));
    signal.throwIfAborted();
    return {
      base: (await this.#outcomeOf(base, lanes[0]!)).outcome,
      runs: chains.flatMap((chain) => results.get(chain)!),
      reusedRuns: this.#reusedRuns,
    };
  }

  async #follow(chain: Chain, lane: Lane): Promise<ScoredRun[]> {
    const { plan, base } = this.setting;
    const { strategy, epochs, seed } = chain;
    const recipe = { ...plan.recipe, seed, epochs: epochs ?? undefined };
    const runs: ScoredRun[] = [];
    let model = base;
    let bought: StudyRun['bought'] = { words: 0, segments: 0 };
    for (const budget of chain.budgets) {
      const purchase = await this.#buy(chain, { model, amount: budget - bought[plan.unit] }, lane);
      model = model.taught(purchase.pairs, recipe);
      bought = { words: bought.words + purchase.words, segments: model.pairs.length };
      const { outcome, isReused } = await this.#outcomeOf(model, lane);
      const words = plan.unit === 'words' ? budget : bought.words;
      const trainSeconds = purchase.pairs.length > 0 ? outcome.trainSeconds : 0;
      runs.push({ id: model.id, strategy, epochs, seed, budget, words, bought, ...outcome, trainSeconds });
      this.#doneRuns++;
      if (isReused) this.#reusedRuns++;
      this.#showProgress();
    }
    await model.discard();
    return runs;
  }

  /** The strategy sees sources only, and the translations are looked up once it has picked. */
  #buy(
    { strategy, seed }: Chain,
    { model, amount }: { model: StudyModel; amount: number },
    lane: Lane,
  ): Promise<Purchase> {
    const { plan, pool, heldOut, general, signals, signal } = this.setting;
    return remembered(this.#purchases, [model.id, strategy, seed, amount].join(), async () => {
      // Picking blocks the thread, and the lease must be renewed in between.
      await setImmediate(undefined, { signal });
      const selection: Selection = {
        strategy,
        seed,
        budget: { unit: plan.unit, amount },
        pool: this.#sources,
        known: model.pairs.map(({ source }) => source),
        heldOut,
        general,
        percentiles: plan.percentiles,
      };
      const asked = { id: model.id, adapterPath: () => model.adapterPath(lane) };
      const picks = pick(selection, await signals.of(needsOf(selection), asked));
      return {
        pairs: picks.map(({ index }) => pool[index]!),
        words: picks.reduce((sum, { words }) => sum + words, 0),
      };
    });
  }

  #outcomeOf(model: StudyModel, lane: Lane): Promise<{ outcome: RunOutcome; isReused: boolean }> {
    const { studies } = this.setting;
    return remembered(this.#outcomes, model.id, async () => {
      const stored = await studies.outcome(model.id);
      if (stored) return { outcome: stored, isReused: true };
      const outcome = await model.score(lane);
      await studies.addOutcome(model.id, outcome);
      return { outcome, isReused: false };
    });
  }

  #showProgress(): void {
    const { plan, onProgress } = this.setting;
    onProgress({ stage: 'Training and scoring', done: this.#doneRuns, total: countRuns(plan), unit: 'runs' });
  }
}

/** The longest go first, so that no lane is left with one while the others are idle. */
function effort({ budgets, epochs }: Chain): number {
  return budgets.at(-1)! * (epochs ?? 1);
}
