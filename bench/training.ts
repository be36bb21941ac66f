import { type AttuneTraining, openAttune, trainAttune } from './attune.js';
import { BEAM, type Contest, type Contestant, note, type Quality, qualityOf, sourcesOf } from './contest.js';
import { openCtranslate2, type Setting } from './ctranslate2.js';
import type { Peft, PeftTraining } from './peft.js';

/** General test pairs that each adapter is scored on. */
const GENERAL_PAIRS = 200;

export interface Scores {
  domain: Quality;
  general: Quality;
}

export interface TrainingResult {
  generalPairs: number;
  runs: { seed: number; attune: AttuneTraining & Scores; peft: PeftTraining & Scores }[];
}

/** Trains both sides by turns, and scores each adapter in the engine that would serve it. */
export async function timeTraining(contest: Contest, peft: Peft, setting: Setting): Promise<TrainingResult> {
  const { data, options } = contest;
  const generalTest = data.generalTest.slice(0, GENERAL_PAIRS);
  const score = async (engine: Contestant): Promise<Scores> => {
    const { translations } = await engine
      .translate(sourcesOf([...data.test, ...generalTest]), 'batch', BEAM)
      .finally(() => engine.close());
    return {
      domain: qualityOf(contest, translations.slice(0, data.test.length), data.test),
      general: qualityOf(contest, translations.slice(data.test.length), generalTest),
    };
  };

  // Fills the cache of quantised weights, as any earlier use would have.
  await trainAttune(contest, data.training.slice(0, 8), 0);
  const runs: TrainingResult['runs'] = [];
  for (let seed = 1; seed <= options.seeds; seed++) {
    note(`Training Attune, seed ${seed}`);
    const ours = await trainAttune(contest, data.training, seed);
    const theirs = await peft.train(seed);
    note(`Attune took ${ours.seconds.toFixed(1)} s and PEFT ${theirs.seconds.toFixed(1)} s; scoring both`);
    runs.push({
      seed,
      attune: { ...ours, ...(await score(openAttune(contest, ours.adapterPath))) },
      peft: { ...theirs, ...(await score(await openCtranslate2(contest, theirs.directory, setting))) },
    });
  }
  return { generalPairs: generalTest.length, runs };
}
