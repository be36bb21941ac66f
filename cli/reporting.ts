import type { DirectionReport, DomainReport, Report, ReportQuery } from '../libs/contracts/reports.js';
import * as wording from '../libs/report/wording.js';
import { formatTable } from './output/table.js';
import type { Session } from './session.js';

const SENTENCE_GAP = /(?<=\.) /;

export type ReportRequest = Partial<Omit<ReportQuery, 'format'>>;

export function fetchReport({ api }: Session, query: ReportRequest): Promise<Report> {
  return api.get('/v1/reports', query);
}

/** For the terminal. */
export function describeReport({ ranking, domains }: Report): string {
  if (domains.length === 0) return wording.NO_DOMAINS;
  const blocks = domains.flatMap(domainBlocks);
  if (wording.isWorthRanking(ranking))
    blocks.push([
      wording.RANKING_TITLE,
      table(wording.rankingTable(ranking)),
      ...wording.rankingNotes(ranking),
    ]);
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}

function domainBlocks(domain: DomainReport): string[][] {
  const directionBlocks = (direction: DirectionReport) => [
    [wording.directionTitle(direction), table(wording.versionTable(direction))],
    wording.versionNotes(direction),
    wording.outlook(direction).flatMap((text) => text.split(SENTENCE_GAP)),
  ];
  return [
    ...domain.directions.flatMap(directionBlocks),
    ...wording.budgetNotes(domain).map((note) => [note]),
    [wording.billTitle(domain), table(wording.billTable(domain.bill)), ...wording.billNotes(domain.bill)],
  ];
}

function table({ columns, rows }: wording.TextTable): string {
  return formatTable(columns, rows);
}
