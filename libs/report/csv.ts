import type { DirectionReport, DomainReport, Report } from '../contracts/reports.js';
import { delimitedOf, type Table } from '../formats/tables/write.js';
import { MICROS_PER_DOLLAR } from '../foundation/money.js';
import { totalMicros } from './forecast.js';
import { stateOf, whenCheaper } from './wording.js';

/** No figure is ever negative, as a cell that starts with a minus would be guarded and become text. */
const COLUMNS = [
  'domain',
  'from',
  'to',
  'row',
  'name',
  'words_trained',
  'segments',
  'chrf',
  'chrf_low',
  'chrf_high',
  'bleu',
  'ter',
  'words_bought',
  'words_dollars',
  'compute_dollars',
  'dollars',
  'characters',
  'break_even_characters',
  'note',
] as const;

type CsvRow = Partial<Record<(typeof COLUMNS)[number], string | number | null>>;

/** A row for each version, each forecast and each engine's monthly bill. */
export function reportCsv(report: Report): AsyncIterable<string> {
  return delimitedOf(tableOf(report), ',');
}

async function* tableOf({ domains }: Report): Table {
  yield [[...COLUMNS]];
  for (const domain of domains) {
    const rows = [...domain.directions.flatMap(directionRows), ...billRows(domain)];
    yield rows.map((row) => COLUMNS.map((column) => String(row[column] ?? '')));
  }
}

function directionRows(direction: DirectionReport): CsvRow[] {
  const { domain, from, to, versions, comparedSegments, forecast, advice } = direction;
  const rows = versions.map((version): CsvRow => ({
    row: 'version',
    name: version.version,
    words_trained: version.words,
    segments: version.scores && comparedSegments,
    chrf: version.scores?.chrf.toFixed(2),
    bleu: version.scores?.bleu.toFixed(2),
    ter: version.scores?.ter.toFixed(2),
    words_bought: version.cumulative.wordsBought,
    words_dollars: version.cumulative.wordsMicros / MICROS_PER_DOLLAR,
    compute_dollars: version.cumulative.computeMicros / MICROS_PER_DOLLAR,
    dollars: totalMicros(version.cumulative) / MICROS_PER_DOLLAR,
    note: stateOf(version),
  }));
  const reached = forecast?.reached;
  rows.push({
    row: 'forecast',
    name: advice.verdict,
    words_trained: reached?.words,
    chrf: reached?.mean.toFixed(2),
    chrf_low: reached?.low.toFixed(2),
    chrf_high: reached?.high.toFixed(2),
    dollars: reached && reached.micros / MICROS_PER_DOLLAR,
    note: advice.reason,
  });
  return rows.map((row) => ({ domain, from, to, ...row }));
}

function billRows({ domain, bill: { characters, attune, hosted } }: DomainReport): CsvRow[] {
  const common = { domain, row: 'bill', characters };
  return [
    { ...common, name: 'Attune', dollars: attune.micros / MICROS_PER_DOLLAR },
    ...hosted.map((engine) => ({
      ...common,
      name: engine.name,
      dollars: engine.micros / MICROS_PER_DOLLAR,
      break_even_characters: engine.breakEvenCharacters,
      note: `Attune is cheaper ${whenCheaper(engine)}`,
    })),
  ];
}
