import type { DirectionReport, DomainReport, Report, Spending } from '../contracts/reports.js';
import { delimitedOf, type Table } from '../formats/tables/write.js';
import { MICROS_PER_DOLLAR } from '../foundation/money.js';
import { totalMicros } from './forecast.js';
import { directionTitle, outlook, stateOf, whenCheaper } from './wording.js';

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
  'rank',
  'characters',
  'break_even_characters',
  'note',
] as const;

type CsvRow = Partial<Record<(typeof COLUMNS)[number], string | number | null>>;

/** A row for each version, each direction's spending and forecast, and each engine's monthly bill. */
export function reportCsv(report: Report): AsyncIterable<string> {
  return delimitedOf(tableOf(report), ',');
}

async function* tableOf({ ranking, domains }: Report): Table {
  const ranks = new Map(ranking.map((entry, index) => [directionTitle(entry), index + 1]));
  yield [[...COLUMNS]];
  for (const domain of domains) {
    const rows = [
      ...domain.directions.flatMap((direction) =>
        directionRows(direction, ranks.get(directionTitle(direction))!),
      ),
      ...billRows(domain),
    ];
    yield rows.map((row) => COLUMNS.map((column) => String(row[column] ?? '')));
  }
}

function directionRows(direction: DirectionReport, rank: number): CsvRow[] {
  const { domain, from, to, versions, comparedSegments, forecast, advice } = direction;
  const rows = versions.map((version): CsvRow => ({
    row: 'version',
    name: version.version,
    words_trained: version.words,
    segments: version.scores && comparedSegments,
    chrf: version.scores?.chrf.toFixed(2),
    bleu: version.scores?.bleu.toFixed(2),
    ter: version.scores?.ter.toFixed(2),
    ...costCells(version.cumulative),
    note: stateOf(version),
  }));
  rows.push({ row: 'spent', ...costCells(direction.spent) });
  const reached = forecast?.reached;
  rows.push({
    row: 'forecast',
    name: advice.verdict,
    words_trained: reached?.words,
    chrf: reached?.mean.toFixed(2),
    chrf_low: reached?.low.toFixed(2),
    chrf_high: reached?.high.toFixed(2),
    dollars: reached && reached.micros / MICROS_PER_DOLLAR,
    rank: forecast && rank,
    note: outlook(direction).join(' '),
  });
  return rows.map((row) => ({ domain, from, to, ...row }));
}

function costCells(spending: Spending): CsvRow {
  return {
    words_bought: spending.wordsBought,
    words_dollars: spending.wordsMicros / MICROS_PER_DOLLAR,
    compute_dollars: spending.computeMicros / MICROS_PER_DOLLAR,
    dollars: totalMicros(spending) / MICROS_PER_DOLLAR,
  };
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
