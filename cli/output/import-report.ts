import type {
  DirectionImport,
  FileImport,
  ImportResult,
  OrderDelivery,
} from '../../libs/contracts/corpora.js';
import { describeDropped, sumCounts } from '../../libs/contracts/import-counts.js';
import { dollars } from '../../libs/foundation/money.js';
import { formatContradictions } from './contradictions.js';
import { printable } from './printable.js';
import { formatCount } from './units.js';

const FILES_LISTED = 20;

const TOTALS: Record<keyof DirectionImport['totals'], string> = {
  pairs: 'pairs to train on',
  validation: 'to validate on',
  test: 'to test on',
  general: 'general',
  'general-test': 'general to test on',
  pool: 'in the pool',
  'target-text': 'of target text',
  glossary: 'in the glossary',
  'do-not-translate': 'not to translate',
};

/** `droppedFile` is where the dropped rows were written, if they were. */
export function formatImportReport({ directions, malformed }: ImportResult, droppedFile?: string): string {
  const sections = directions.map(formatDirection);
  const lines = malformed.map(({ file, line, detail }) =>
    printable(`Malformed: ${file}, line ${line}: ${detail}`),
  );
  const losing = directions.find(
    ({ dropped, retired }) =>
      retired > 0 || Object.keys(dropped).some((reason) => reason !== 'alreadyImported'),
  );
  if (droppedFile !== undefined) lines.push(`The dropped rows are in ${printable(droppedFile)}.`);
  else if (losing) {
    const { domain, from, to } = losing;
    lines.push(
      `To see the dropped rows: attune export --domain ${domain} --from ${from} --to ${to} --as dropped -o dropped.csv`,
    );
  }
  return [sections.join('\n\n'), ...lines].join('\n');
}

function formatDirection(direction: DirectionImport): string {
  const { domain, from, to, model, files, withheld, retired, unchecked, totals, contradictions } = direction;
  const held = (Object.keys(TOTALS) as (keyof typeof TOTALS)[])
    .filter((set) => totals[set] > 0)
    .map((set) => `${formatCount(totals[set])} ${TOTALS[set]}`);
  const lines = [
    ...abridged(files).flatMap(formatFile),
    ...direction.orders.flatMap(formatDelivery),
    direction.dropped.unchanged &&
      'Unchanged rows are not booked. If they were read and found right, import again with --accept-unchanged.',
    unchecked && `Not checked for misalignment, as ${unchecked.cause}: ${formatCount(unchecked.pairs)}.`,
    withheld > 0 && `Set aside, as too like a new test segment: ${formatCount(withheld)}.`,
    retired > 0 && `Earlier targets that this glossary replaces: ${formatCount(retired)}.`,
    `${domain} (${from} to ${to}) has ${held.join(', ') || 'no rows to work with'}.`,
    model === null && 'It has no base model yet. To train or translate, name one with --model in an import.',
    contradictions && formatContradictions(contradictions),
  ];
  return lines.filter((line) => typeof line === 'string' && line !== '').join('\n');
}

function formatDelivery(order: OrderDelivery): (string | false | null)[] {
  const { id, delivered, words, micros, corrected, unused, movedToTraining, outstanding, postEdit } = order;
  const booked =
    delivered > 0
      ? `rows delivered: ${formatCount(delivered)}; booked ${formatCount(words)} words, ${dollars(micros)}`
      : 'nothing new to book';
  return [
    `Order ${id}: ${booked}. ${outstanding > 0 ? `Still on order: ${formatCount(outstanding)}.` : 'No row is still out.'}`,
    outstanding > 0 && `  To see which: attune orders write ${id} --outstanding -o FILE`,
    corrected > 0 && `  Replaced by a new translation, at no charge: ${formatCount(corrected)}.`,
    postEdit &&
      `  Post-editing: ${(100 * postEdit.rate).toFixed(1)} edits for 100 words; ` +
        `drafts that stayed as they were: ${formatCount(postEdit.unchanged)} of ${formatCount(postEdit.segments)}.`,
    unused > 0 &&
      `  Paid for, but dropped: ${formatCount(unused)}. To import them again, corrected or with --keep, costs nothing.`,
    movedToTraining > 0 &&
      `  Trained on instead of held out, as a version has learned a near-copy: ${formatCount(movedToTraining)}.`,
  ];
}

/** Past the first files, those with nothing to note are summed for each role. */
function abridged(files: readonly FileImport[]): FileImport[] {
  const isListed = (file: FileImport, index: number) => index < FILES_LISTED || file.notes.length > 0;
  const rest = files.filter((file, index) => !isListed(file, index));
  const sums = [...new Set(rest.map(({ role }) => role))].map((role) => {
    const summed = rest.filter((file) => file.role === role);
    const name = `${formatCount(summed.length)} more files`;
    return summed.length === 1 ? summed[0]! : { name, role, notes: [], ...sumCounts(summed) };
  });
  return [...files.filter(isListed), ...sums];
}

function formatFile({ name, role, read, kept, dropped, notes }: FileImport): string[] {
  const rest = kept < read ? `; dropped ${describeDropped(dropped)}` : '';
  const counts = `${name} (${role}): read ${formatCount(read)}, kept ${formatCount(kept)}${rest}.`;
  return [counts, ...notes.map((note) => `  ${note}`)].map(printable);
}
