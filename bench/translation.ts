import type { Pair } from '../libs/foundation/pairs.js';
import { openAttune } from './attune.js';
import {
  BEAM,
  type Contest,
  type Mode,
  note,
  type Quality,
  qualityOf,
  sourcesOf,
  type TimedTranslation,
  type Timing,
} from './contest.js';
import { openCtranslate2, type Setting } from './ctranslate2.js';

/** Enough text to bring in every worker. */
const WARM_UP_SEGMENTS_A_CORE = 20;
const WARM_UP_SINGLE_SEGMENTS = 4;

/** One model as each side runs it, and the pairs to time it on. */
export interface Subject {
  name: 'base' | 'adapted';
  adapterPath?: string;
  ctranslate2Directory: string;
  pairs: Pair[];
}

export interface Entry extends Quality {
  engine: 'Attune' | 'CTranslate2';
  beam: number;
  rounds: Timing[];
}

export interface TranslationResult {
  mode: Mode;
  model: Subject['name'];
  segments: number;
  sourceWords: number;
  setting: Setting;
  /** Attune, then CTranslate2 from the widest beam down. */
  entries: Entry[];
}

export async function timeTranslation(
  contest: Contest,
  subject: Subject,
  mode: Mode,
  setting: Setting,
): Promise<TranslationResult> {
  const { options, data, cores } = contest;
  const pairs = mode === 'batch' ? subject.pairs : subject.pairs.slice(0, options.singleSize);
  const texts = sourcesOf(pairs);
  const warmUp = data.practice.slice(
    0,
    mode === 'batch' ? WARM_UP_SEGMENTS_A_CORE * cores : WARM_UP_SINGLE_SEGMENTS,
  );
  const engines = {
    Attune: openAttune(contest, subject.adapterPath),
    CTranslate2: await openCtranslate2(contest, subject.ctranslate2Directory, setting),
  };
  const peerBeams = options.allBeams && mode === 'batch' ? [BEAM, 2, 1] : [BEAM];
  const runners = [
    { engine: 'Attune' as const, beam: BEAM },
    ...peerBeams.map((beam) => ({ engine: 'CTranslate2' as const, beam })),
  ].map((runner) => ({ ...runner, rounds: Array<TimedTranslation>() }));

  try {
    for (let round = 0; round < options.rounds; round++) {
      // Going back and forth cancels a steady drift in the machine's speed.
      for (const { engine, beam, rounds } of round % 2 === 0 ? runners : runners.toReversed()) {
        // Before every timing, since a worker that waited long for its turn has unloaded its model.
        await engines[engine].translate(warmUp, mode, beam);
        rounds.push(await engines[engine].translate(texts, mode, beam));
        note(`${engine}, ${mode}, ${subject.name}, beam ${beam}: ${rounds.at(-1)!.seconds.toFixed(2)} s`);
      }
    }
  } finally {
    await Promise.all(Object.values(engines).map((engine) => engine.close()));
  }
  const entries = runners.map(({ engine, beam, rounds }) => ({
    engine,
    beam,
    rounds: rounds.map(({ seconds, peakBytes }) => ({ seconds, peakBytes })),
    ...qualityOf(contest, rounds[0]!.translations, pairs),
  }));
  const sourceWords = texts.join(' ').split(/\s+/).length;
  return { mode, model: subject.name, segments: texts.length, sourceWords, setting, entries };
}
