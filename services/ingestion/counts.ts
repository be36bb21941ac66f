import { OPTIONAL_RULES } from '../../libs/cleaning/names.js';
import type { FileImport } from '../../libs/contracts/corpora.js';
import {
  describeDropped,
  sumCounts,
  type DropReason,
  type ImportCounts,
} from '../../libs/contracts/import-counts.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Tally } from '../../libs/store/staging-lot.js';
import type { StagingRepository } from '../../libs/store/staging-repository.js';
import type { IntakeLot } from './intake.js';
import type { Returns } from './returns.js';

const FILES_NAMED = 3;

const AS_PLAIN_PAIRS =
  'To import the rows as plain pairs, with no words booked, drop their ids: attune convert FILE pairs.tsv';
const WAYS_OUT: Partial<Record<DropReason, string>> = {
  otherLanguages: "Name the file's languages with --from and --to.",
  unknownOrder: `Check --domain and --home. ${AS_PLAIN_PAIRS}`,
  cancelledOrder: AS_PLAIN_PAIRS,
  changedSource:
    'Put the sources back as they were ordered, and check the encoding that the file was saved in.',
  unchanged: 'If the translator has read these rows and found them right, give --accept-unchanged.',
};

export function countsOf(tallies: readonly Tally[]): ImportCounts {
  return sumCounts(
    tallies.map(({ dropped, rows }) =>
      dropped === null
        ? { read: rows, kept: rows, dropped: {} }
        : { read: rows, kept: 0, dropped: { [dropped]: rows } },
    ),
  );
}

/** One entry for each file and role, in the order in which they first come. */
export function byFile(entries: readonly FileImport[]): FileImport[] {
  const files = new Map<string, FileImport>();
  for (const entry of entries) {
    const key = `${entry.role} ${entry.name}`;
    const earlier = files.get(key);
    const notes = [...new Set([...(earlier?.notes ?? []), ...entry.notes])];
    files.set(key, { ...entry, ...sumCounts(earlier ? [earlier, entry] : [entry]), notes });
  }
  return [...files.values()];
}

/** The refusal of lots that give nothing `purpose`, with the counts and an example of the commonest reason. */
export async function nothingLeft(
  staging: StagingRepository,
  lots: readonly IntakeLot[],
  purpose: string,
  { claims }: Returns,
): Promise<InputError> {
  const tallied = [];
  for (const lot of lots)
    tallied.push({ lot, counts: countsOf(await staging.lot(lot.number, lot.role).tally()) });
  const { read, dropped } = sumCounts(tallied.map(({ counts }) => counts));
  const [reason] = (Object.entries(dropped) as [DropReason, number][]).reduce((most, one) =>
    one[1] > most[1] ? one : most,
  );
  const { lot } = tallied.find(({ counts }) => reason in counts.dropped)!;
  const { part, line, detail } = await staging.lot(lot.number, lot.role).firstDropped(reason);
  const example = `${lot.parts.find(({ number }) => number === part)!.file}, line ${line}: ${detail}`;
  const isOrder = claims.some((claim) => claim.hasId && claim.lot === lot.number);
  const names = lots.flatMap(({ parts }) => parts.map(({ file }) => file));
  return new InputError(
    `Nothing of ${listed(names)} is left ${purpose}: read ${read.toLocaleString('en-US')}, ` +
      `dropped ${describeDropped(dropped)}.\n${example}\n${wayOut(reason, isOrder)}`,
  );
}

export function listed(files: readonly string[]): string {
  const names = [...new Set(files)];
  const more = names.length > FILES_NAMED ? ` and ${names.length - FILES_NAMED} more` : '';
  return names.slice(0, FILES_NAMED).join(', ') + more;
}

function wayOut(reason: DropReason, isOrder: boolean): string {
  if (WAYS_OUT[reason]) return WAYS_OUT[reason];
  const isBlank = reason === 'unfinished' || reason === 'empty';
  if (isBlank && isOrder)
    return 'This is an order with no finished translation, so nothing is booked. Import the file that the translator sends back.';
  const asPool = isBlank ? ' Text with no translation goes in with --as pool.' : '';
  const isKeepable = OPTIONAL_RULES.some((name) => name === reason);
  return `${isKeepable ? `To import such rows all the same, give --keep ${reason}.` : 'Check the file.'}${asPool}`;
}
