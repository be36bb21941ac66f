import { OPTIONAL_RULES } from '../../libs/cleaning/names.js';
import type { ImportCounts } from '../../libs/contracts/import-counts.js';
import { MOST_STUDY_TEST, type StudyRequest } from '../../libs/contracts/studies.js';
import { readRows } from '../../libs/formats/read.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import type { Uploads } from '../../libs/platform/uploads.js';
import { StudyCorpus, type RankedPair } from '../../libs/study/corpus.js';
import type { StudyPlan } from '../../libs/study/plan.js';
import { splitPairs, type StudySplit } from '../../libs/study/split.js';

/** Pairs kept beyond the pool's size: the held-out ones come off the top, with all their near-copies. */
const SPARE_PAIRS = 50_000;
/** As in an import: a person chose these rows, so only damage drops one. */
const KEPT_IN_A_TEST = OPTIONAL_RULES.filter((rule) => rule !== 'garbled');

/** Reads, cleans and splits a study's files. The counts are those of the pairs. */
export async function readStudyData(
  request: StudyRequest,
  plan: StudyPlan,
  { uploads, signal }: { uploads: Uploads } & Supervision,
): Promise<StudySplit & { counts: ImportCounts }> {
  const { from, to } = request;
  const read = async (files: StudyRequest['files'], corpus: StudyCorpus): Promise<RankedPair[]> => {
    const inputs = files.map(({ upload, name }) => uploads.open(upload, name));
    for await (const rows of readRows(inputs, { ...request.reading, shape: 'pairs', from, to: [to] })) {
      signal?.throwIfAborted();
      corpus.add(rows);
    }
    return corpus.finish();
  };

  const corpus = new StudyCorpus({ from, to, keep: request.keep, most: plan.poolSize + SPARE_PAIRS });
  const pairs = await read(request.files, corpus);
  const ownTest =
    request.test &&
    (await read(request.test, new StudyCorpus({ from, to, keep: KEPT_IN_A_TEST, most: MOST_STUDY_TEST })));
  return { ...splitPairs(pairs, ownTest, plan), counts: corpus.counts };
}
