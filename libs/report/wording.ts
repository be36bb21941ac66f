import type {
  Advice,
  Bill,
  DirectionReport,
  DomainReport,
  HostedBill,
  RankedDirection,
  ReportedVersion,
} from '../contracts/reports.js';
import { dollars } from '../foundation/money.js';
import { count, signed, signedRange } from './figures.js';

/** The report's tables and sentences as plain text, which the terminal and the page each set in their own way. */

export interface TextTable {
  columns: { title: string; align?: 'right' }[];
  rows: string[][];
}

export const NO_DOMAINS =
  'There is no domain to report on yet. Start one with attune import or attune adapt.';

const NONE = '-';
const VERDICTS: Record<Advice['verdict'], string> = {
  buy: 'buy',
  stop: 'stop',
  'too-early': 'too early to say',
};

const numeric = (...titles: string[]) => titles.map((title) => ({ title, align: 'right' as const }));

export function directionTitle({
  domain,
  from,
  to,
}: Pick<DirectionReport, 'domain' | 'from' | 'to'>): string {
  return `${domain}, ${from} to ${to}`;
}

export const RANKING_TITLE = 'Where the next dollar does most';

export function isWorthRanking(ranking: readonly RankedDirection[]): boolean {
  return ranking.length > 1 && ranking.some(({ gain }) => gain);
}

export function rankingNotes(ranking: readonly RankedDirection[]): string[] {
  if (ranking.every(({ gain }) => gain)) return [];
  return ['Those with no curve come last, but a first round usually gains more than any later one.'];
}

export function rankingTable(ranking: readonly RankedDirection[]): TextTable {
  return {
    columns: [
      { title: 'Domain' },
      ...numeric('Next 1,000 words', '80% interval', 'Price', 'chrF for $100'),
      { title: 'Advice' },
    ],
    rows: ranking.map(({ gain, micros, chrfPer100Dollars, advice, ...direction }) => [
      directionTitle(direction),
      gain ? `${signed(gain.mean)} chrF` : NONE,
      gain ? signedRange(gain) : NONE,
      micros === null ? NONE : dollars(micros),
      chrfPer100Dollars === null ? NONE : signed(chrfPer100Dollars),
      VERDICTS[advice],
    ]),
  };
}

export function versionTable({ versions }: DirectionReport): TextTable {
  const base = versions[0]!.scores;
  return {
    columns: [
      ...numeric('Version', 'Words trained', 'chrF', 'Gain', 'BLEU', 'TER', 'Words cost', 'Compute cost'),
      { title: 'State' },
    ],
    rows: versions.map((reported) => {
      const { version, words, scores, cumulative } = reported;
      return [
        String(version),
        count(words),
        scores?.chrf.toFixed(1) ?? NONE,
        scores && base && version > 0 ? signed(scores.chrf - base.chrf, 1) : NONE,
        scores?.bleu.toFixed(1) ?? NONE,
        scores?.ter.toFixed(1) ?? NONE,
        dollars(cumulative.wordsMicros),
        dollars(cumulative.computeMicros),
        stateOf(reported),
      ];
    }),
  };
}

export function stateOf({ version, verdict, live, barred }: ReportedVersion): string {
  const gate = version === 0 ? 'base' : (verdict?.replaceAll('-', ' ') ?? 'not scored');
  return [gate, live && 'live', barred && 'barred'].filter(Boolean).join(', ');
}

/** What the table of versions rests on, and what has been spent. */
export function versionNotes(direction: DirectionReport): string[] {
  const { comparedSegments, testSegments, versions, spent, onOrder, postEdit } = direction;
  const leftOut = versions
    .filter(({ verdict, barred, scores }) => verdict && !barred && !scores)
    .map(({ version }) => version);
  const ofAll = comparedSegments < testSegments ? `, of ${count(testSegments)} that the test now has` : '';
  return [
    comparedSegments > 0 &&
      `Scores are on the same ${count(comparedSegments)} test segments${ofAll}. Costs are cumulative.`,
    leftOut.length > 0 &&
      `Left out, with too few stored translations of the present test set: version ${leftOut.join(', ')}.`,
    `Spent: ${dollars(spent.wordsMicros)} on ${count(spent.wordsBought)} words, and ${dollars(spent.computeMicros)} on compute.`,
    onOrder.words > 0 && `On order: ${count(onOrder.words)} words, for ${dollars(onOrder.micros)}.`,
    postEdit !== null &&
      `Post-editing took ${count((100 * postEdit.edits) / postEdit.words)} edits for each 100 of ${count(postEdit.words)} words.`,
  ].filter((note) => note !== false);
}

/** What the next words should buy, then the advice. */
export function outlook({ forecast, advice }: DirectionReport): string[] {
  if (!forecast) return [advice.reason];
  const { words, fromWords, lastWords, gain, micros, postEditedMicros } = forecast;
  const after =
    fromWords > lastWords
      ? `, after ${count(fromWords - lastWords)} that are on order or not yet on the curve,`
      : '';
  return [
    `The next ${count(words)} words${after} should buy ${signed(gain.mean)} chrF (80% interval ${signedRange(gain)}) ` +
      `for ${dollars(micros)}, or ${dollars(postEditedMicros)} post-edited.`,
    advice.reason,
  ];
}

export function budgetNotes({ domain, budget }: DomainReport): string[] {
  return budget
    ? [
        `Budget of ${domain}: ${dollars(budget.leftMicros)} of ${dollars(budget.micros)} is neither spent nor on order.`,
      ]
    : [];
}

export function billTitle({ domain, bill }: DomainReport): string {
  return `${domain}: a month of ${count(bill.characters)} characters`;
}

export function billTable({ attune, hosted }: Bill): TextTable {
  const engines = [
    { name: 'Attune', ...attune, cheaper: '' },
    ...hosted.map((engine) => ({ ...engine, cheaper: whenCheaper(engine) })),
  ];
  return {
    columns: [
      { title: 'Engine' },
      ...numeric('Fixed', 'Per million', 'Bill'),
      { title: 'Attune is cheaper' },
    ],
    rows: engines.map(({ name, fixedMicros, millionCharactersMicros, micros, cheaper }) => [
      name,
      ...[fixedMicros, millionCharactersMicros, micros].map(dollars),
      cheaper,
    ]),
  };
}

export function whenCheaper({ attuneCheaper, breakEvenCharacters }: HostedBill): string {
  if (breakEvenCharacters !== null) return `${attuneCheaper} ${count(breakEvenCharacters)} characters`;
  return attuneCheaper === 'always' ? 'at any volume' : 'at no volume';
}

export function billNotes({ trainingHours, hosted }: Bill): string[] {
  if (hosted.length === 0) return ['There is no hosted engine to compare with; attune domains adds one.'];
  return [
    `This assumes one training a month: ${trainingHours} h on a hosted engine, and on Attune what the last one cost.`,
    'Bought words cost the same with any engine. List prices may be out of date; attune domains changes them.',
  ];
}
