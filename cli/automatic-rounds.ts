import type { DirectionSelector } from '../libs/contracts/directions.js';
import type { TrainingResult } from '../libs/contracts/versions.js';
import { errorMessage } from '../libs/foundation/errors.js';
import { selectorOf, type CommonOptions } from './options.js';
import { printNote } from './output/print.js';
import { TRAINING_SERVICES, withSession, type Session } from './session.js';

/**
 * Sees through the automatic round of each of `directions` that names one, and any that falls due meanwhile. It boots
 * the services that this needs, so call it once the session that brought the pairs has ended; with no round it does
 * nothing. Print each result with `formatTrainingReport`.
 */
export async function followAutomaticRound(
  options: CommonOptions,
  directions: readonly (DirectionSelector & { round: string | null })[],
): Promise<TrainingResult[]> {
  const due = directions.filter(({ round }) => round !== null);
  if (due.length === 0) return [];
  printNote('Enough new pairs have come, so an automatic round follows.');
  const wayOn = 'All that you gave is stored. To go on with the round: attune train';
  return withSession(options, TRAINING_SERVICES, ({ api }) => runRounds(api, due), wayOn);
}

async function runRounds(
  api: Session['api'],
  directions: readonly DirectionSelector[],
): Promise<TrainingResult[]> {
  const results: TrainingResult[] = [];
  try {
    for (const direction of directions) {
      const next = () => api.operate<TrainingResult | null>('/v1/rounds', selectorOf(direction));
      for (let result = await next(); result; result = await next()) results.push(result);
    }
  } catch (error) {
    throw new Error(
      `All that you gave is stored, but the automatic round failed: ${errorMessage(error)} ` +
        'To try that again: attune train',
      { cause: error },
    );
  }
  return results;
}
