import type { GeneralScores } from '../../libs/contracts/versions.js';
import type { Pair } from '../../libs/foundation/pairs.js';
import { readShippedText } from '../../libs/platform/shipped-text.js';
import type { Direction } from '../../libs/store/direction-repository.js';
import { TEST_SPLITS } from '../../libs/store/segment-repository.js';
import type { Store } from '../../libs/store/store.js';

/** The standard error of a chrF difference is then about half the gate's margin, for a few seconds of translating. */
const SHIPPED_GENERAL_SEGMENTS = 300;

export interface GeneralTest extends Pick<GeneralScores, 'kind' | 'origin'> {
  /** For `drift`, only the sources count. */
  pairs: Pair[];
}

export interface TestSets {
  domain: Pair[];
  general: GeneralTest | null;
  /** Changes when the user imports more to test on. */
  fingerprint: string;
}

export async function loadTestSets({ segments }: Store, direction: Direction): Promise<TestSets> {
  const lastPosition = await segments.lastPosition(direction.id);
  const sets = {
    domain: await segments.list(direction.id, 'test', lastPosition),
    fingerprint: await segments.fingerprint(direction.id, TEST_SPLITS, lastPosition),
  };
  const imported = await segments.list(direction.id, 'general-test', lastPosition);
  if (imported.length > 0)
    return { ...sets, general: { kind: 'references', origin: 'imported', pairs: imported } };

  const shipped = await readShippedText(direction, 'general-test');
  const pairs = (await segments.withoutLearned(direction.id, shipped.pairs)).slice(
    0,
    SHIPPED_GENERAL_SEGMENTS,
  );
  const kind = shipped.hasTargets ? 'references' : 'drift';
  return { ...sets, general: pairs.length > 0 ? { kind, origin: 'shipped', pairs } : null };
}
