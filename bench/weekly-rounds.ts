import { Readable } from 'node:stream';
import type { ApiClient } from '../cli/api-client.js';
import type { CorrectionResult } from '../libs/contracts/corrections.js';
import type { Operation } from '../libs/contracts/tasks.js';
import type { TranslateResponse } from '../libs/contracts/translations.js';
import type { TrainingResult } from '../libs/contracts/versions.js';
import { InputError } from '../libs/foundation/errors.js';
import type { Languages, Pair } from '../libs/foundation/pairs.js';
import type { Comparison } from '../libs/scoring/bootstrap.js';
import { pairedBootstrap, standardMetrics } from '../libs/scoring/index.js';

const DOMAIN = 'weekly';

export interface WeeklyPlan extends Languages {
  model?: string;
  firstSize: number;
  weeks: number;
  corrections: number;
  testSize: number;
  freshSize: number;
}

export interface WeeklyOutcome {
  /** The first version, then one for each week. */
  rounds: TrainingResult[];
  /** The version that is live at the end; undefined where that is the base model. */
  live: TrainingResult | undefined;
  /** Its chrF less the first version's, on segments that the gate never saw. */
  freshGain: Comparison;
  /** It beats the first version on both sets, and is within the gate's limit on general text. */
  holds: boolean;
}

/** Only the first version is asked for. Corrections alone bring about the others. `pairs` have distinct sources. */
export async function runWeeks(
  api: ApiClient,
  pairs: readonly Pair[],
  plan: WeeklyPlan,
  onRound: (result: TrainingResult, week: number) => void,
): Promise<WeeklyOutcome> {
  const needed = plan.testSize + plan.freshSize + plan.firstSize + plan.weeks * plan.corrections;
  if (pairs.length < needed)
    throw new InputError(
      `These sizes need ${needed} distinct pairs, and the corpus has ${pairs.length}. Lower them.`,
    );
  const left = [...pairs];
  const [test, fresh] = [left.splice(0, plan.testSize), left.splice(0, plan.freshSize)];
  await importFirst(api, plan, { test, pairs: left.splice(0, plan.firstSize) });
  const first = await api.operate<TrainingResult>('/v1/trainings', { domain: DOMAIN });
  const rounds = [first];
  onRound(first, 0);

  await api.post(`/v1/domains/${DOMAIN}/settings`, { autoTrainPairs: plan.corrections });
  for (let week = 1; week <= plan.weeks; week++) {
    rounds.push(await correct(api, left.splice(0, plan.corrections)));
    onRound(rounds[week]!, week);
  }
  const { liveVersion } = rounds.at(-1)!;
  const live = rounds.find(({ version }) => version === liveVersion);
  const freshGain = await compare(api, fresh, plan.to, [first.version, liveVersion]);
  const isWithinLimit = live?.gate.checks.some(
    ({ name, outcome }) => ['general', 'drift'].includes(name) && outcome === 'passed',
  );
  const holds =
    !!live && !!isWithinLimit && live.adapted.chrf > first.adapted.chrf && freshGain.difference > 0;
  return { rounds, live, freshGain, holds };
}

/** With a test of its own in the same import, and corrections after it, the test set never changes. */
async function importFirst(
  api: ApiClient,
  { from, to, model }: WeeklyPlan,
  sets: Record<'test' | 'pairs', Pair[]>,
) {
  const files = [];
  for (const [role, rows] of Object.entries(sets)) {
    const lines = rows.map(({ source, target }) => Buffer.from(`${source}\t${target}\n`));
    files.push({
      role,
      name: `${role}.tsv`,
      upload: await api.upload(Readable.from(lines, { objectMode: false })),
    });
  }
  await api.operate('/v1/imports', { domain: DOMAIN, from, to, model, files });
}

async function correct(api: ApiClient, pairs: readonly Pair[]): Promise<TrainingResult> {
  let round: string | null = null;
  for (const pair of pairs)
    ({ round } = await api.post<CorrectionResult>('/v1/corrections', { domain: DOMAIN, ...pair }));
  if (round === null) throw new Error(`${pairs.length} corrections started no automatic round.`);
  return api.resultOf('/v1/rounds', await api.get<Operation<TrainingResult>>(`/v1/rounds/${round}`));
}

async function compare(
  api: ApiClient,
  pairs: readonly Pair[],
  to: string,
  versions: [number, number],
): Promise<Comparison> {
  const { chrf } = standardMetrics(to);
  const statisticsOf = async (version: number) => {
    const request = { domain: DOMAIN, version, memory: false, text: pairs.map(({ source }) => source) };
    const { translations } = await api.post<TranslateResponse>('/v1/translate', request);
    return chrf.statistics(
      translations.map(({ text }) => text),
      [pairs.map(({ target }) => target)],
    );
  };
  return pairedBootstrap(chrf, await statisticsOf(versions[0]), await statisticsOf(versions[1]));
}
