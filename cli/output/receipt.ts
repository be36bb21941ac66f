import type { Counts, Receipt } from '../../libs/contracts/erasures.js';
import type { Verdict } from '../../libs/contracts/versions.js';
import { formatTable } from './table.js';
import { formatCount, formatTime } from './units.js';

const PLACES: Record<keyof Counts, string> = {
  segments: 'segments',
  terms: 'terms',
  droppedRows: 'dropped rows',
  corpora: 'corpora, or their names',
  orderRows: 'rows of orders',
  orderRecords: 'drafts, reasons and file names in orders',
  testTranslations: 'stored test translations',
  examples: 'examples in reports',
  learnedHashes: 'hashes of learned sources',
  importRecords: 'records of imports',
  taskErrors: 'error messages',
  adapters: 'adapter files',
  checkpoints: 'checkpoints',
  memoryIndexes: 'files of the memory index',
  vectors: 'texts and vectors kept for picking',
  uploads: 'leftover uploads',
};

const VERDICTS: Record<Verdict, string> = {
  passed: 'passed the gate',
  'not-yet-proven': 'is not yet proven',
  failed: 'was turned down by the gate',
};

export function formatReceipt(receipt: Receipt): string {
  const { id, domain, by, corpora, createdAt, dryRun, found, complete, erased, directions } = receipt;
  const what =
    by === 'text' ? 'a text' : `${corpora.length === 1 ? 'corpus' : 'corpora'} ${corpora.join(', ')}`;
  const rows = Object.entries(PLACES).map(([place, name]) => [
    name,
    formatCount(erased[place as keyof Counts]),
  ]);
  const sections = [
    dryRun
      ? `Dry run of forgetting ${what} in ${domain}. Nothing was changed.`
      : `Receipt ${id}, ${formatTime(createdAt)}: forgetting ${what} in ${domain}.`,
    !found && `Nothing that ${domain} stores holds this text.`,
    Object.values(erased).some(Boolean) &&
      formatTable([{ title: 'Place' }, { title: dryRun ? 'To erase' : 'Erased', align: 'right' }], rows),
    ...directions.map((direction) => describeDirection(direction, dryRun)),
    !dryRun && !complete && 'Not finished: files may still hold the text. Run the command again.',
  ];
  return sections.filter(Boolean).join('\n\n');
}

function nameOf(version: number): string {
  return version === 0 ? 'the base model' : `version ${version}`;
}

function describeDirection(direction: Receipt['directions'][number], dryRun: boolean): string {
  const { from, to, segments, barred, stoppedTraining, heldOut, liveVersion, previous } = direction;
  const bySet = Object.entries(segments).map(([set, count]) => `${formatCount(count)} ${set}`);
  const lines = [
    bySet.length > 0 && `Segments: ${bySet.join(', ')}.`,
    barred.length > 0
      ? `Versions ${dryRun ? 'to bar' : 'barred'}: ${barred.join(', ')}.`
      : 'No version learned from it.',
    stoppedTraining && `An unfinished training ${dryRun ? 'would be' : 'was'} stopped.`,
    heldOut > 0 && `${formatCount(heldOut)} other pairs take the place of the test and validation pairs.`,
    describeRetraining(direction),
    `${dryRun ? 'Would serve' : 'Serves now'}: ${nameOf(liveVersion)}${liveVersion === previous ? '' : `, in place of ${nameOf(previous)}`}.`,
  ];
  return [`${from} to ${to}`, ...lines.filter(Boolean)].join('\n  ');
}

function describeRetraining({ domain, from, to, retraining }: Receipt['directions'][number]): string | false {
  const train = `attune train --domain ${domain} --from ${from} --to ${to}`;
  switch (retraining.state) {
    case 'not-needed':
      return false;
    case 'skipped':
      return `Not retrained. To do that: ${train}`;
    case 'impossible':
      return `No retraining, as too little is left. ${retraining.reason}`;
    case 'failed':
      return `Retraining failed. ${retraining.reason}`;
    case 'planned':
      return `Retraining would start from ${nameOf(retraining.parent)}.`;
    case 'unfinished':
      return `Retraining from ${nameOf(retraining.parent)} has not finished. To go on: ${train}`;
    case 'finished':
      return retraining.reused
        ? `Version ${retraining.version} had learned just what is left, so nothing was trained.`
        : `Version ${retraining.version} was trained from ${nameOf(retraining.parent)}, and ${VERDICTS[retraining.verdict]}.`;
  }
}
