import type { ImportCounts, ImportRequest, ImportResult } from '../../libs/contracts/corpora.js';
import type { Role } from '../../libs/contracts/roles.js';
import { directionView, type Direction } from '../../libs/store/direction-repository.js';
import type { Tally } from '../../libs/store/staging-repository.js';
import type { Store } from '../../libs/store/store.js';
import { pickHeldOut, splitQuotas, type SplitInput } from './split.js';

/** Tests go first, so that the rest of the same import is checked against them. */
const ROLE_ORDER: readonly Role[] = ['test', 'general-test', 'pairs', 'general'];
/** Groups offered for each held-out segment, since some will be too large for the room that is left. */
const GROUPS_PER_SEGMENT = 2;

/** Turns staged rows into segments of `direction`, which the transaction has locked. */
export async function publish(
  transaction: Store,
  direction: Direction,
  files: ImportRequest['files'],
): Promise<ImportResult> {
  const { staging, segments } = transaction;
  const directionId = direction.id;
  const offset = await segments.reservePositions(directionId, 100_000);
  const roles = ROLE_ORDER.filter((role) => files.some((file) => file.role === role));
  const tallies: Tally[] = [];
  let withheld = 0;

  for (const role of roles) {
    await staging.dropDuplicates(role);
    await staging.dropImported(directionId, role);
    if (role === 'test' || role === 'general-test') {
      await staging.dropLearned(directionId, role);
      withheld += await staging.withholdNearCopies(directionId, role);
    } else {
      await staging.dropHeldOut(directionId, role);
    }
    const tally = await staging.tally(role);
    if (role === 'pairs') await holdOut(transaction, directionId, count(tally).kept, roles.includes('test'));
    for (const { file, first, last } of tally.filter(({ dropped }) => dropped === null)) {
      const { name, upload } = files[file]!;
      await staging.publish({ directionId, name, role, digest: upload.digest }, { first, last, offset });
    }
    tallies.push(...tally);
  }

  return {
    ...directionView(direction),
    ...count(tallies),
    files: files.map(({ name, role }, index) => ({
      name,
      role,
      ...count(tallies.filter(({ file }) => file === index)),
    })),
    withheld,
    totals: await segments.totals(directionId),
  };
}

async function holdOut(
  { staging, segments }: Store,
  directionId: string,
  added: number,
  bringsTest: boolean,
) {
  if (added === 0) return;
  const hadTest = await segments.hasCorpus(directionId, 'test');
  const ownTest: SplitInput['ownTest'] = bringsTest ? 'now' : hadTest ? 'earlier' : 'none';
  const quotas = splitQuotas({ added, held: await segments.totals(directionId), ownTest });
  const groups = await staging.freshGroups(
    directionId,
    GROUPS_PER_SEGMENT * (quotas.test + quotas.validation),
  );
  const { test, validation } = pickHeldOut(groups, quotas);
  await staging.holdOut(test, 'test');
  await staging.holdOut(validation, 'validation');
}

function count(tallies: readonly Tally[]): ImportCounts {
  const counts: ImportCounts = { read: 0, kept: 0, dropped: {} };
  for (const { dropped, rows } of tallies) {
    counts.read += rows;
    if (dropped === null) counts.kept += rows;
    else counts.dropped[dropped] = (counts.dropped[dropped] ?? 0) + rows;
  }
  return counts;
}
