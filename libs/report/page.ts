import { plot } from '@observablehq/plot';
import { escapeUTF8 as escape } from 'entities';
import { parseHTML } from 'linkedom';
import type { DirectionReport, DomainReport, Report } from '../contracts/reports.js';
import { billByVolume, distanceDensities, qualityByCost, qualityByWords, type Chart } from './charts.js';
import { PAGE_STYLE } from './page-style.js';
import * as wording from './wording.js';

/** One HTML file that runs no script and fetches nothing. This module is heavy: import it when it is needed. */
export function reportPage({ createdAt, ranking, domains }: Report): string {
  const title = domains.length === 1 ? `Attune report: ${domains[0]!.domain}` : 'Attune report';
  const made = `Cost against quality, as of ${createdAt.slice(0, 16).replace('T', ' ')} UTC.`;
  return [
    '<!doctype html>',
    '<html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>${escape(title)}</title><style>${PAGE_STYLE}</style></head><body>`,
    `<h1>${escape(title)}</h1>`,
    paragraphs('notes', [domains.length > 0 ? made : wording.NO_DOMAINS]),
    wording.isWorthRanking(ranking)
      ? section(
          wording.RANKING_TITLE,
          table(wording.rankingTable(ranking)),
          paragraphs('notes', wording.rankingNotes(ranking)),
        )
      : '',
    ...domains.flatMap(domainSections),
    '</body></html>\n',
  ].join('\n');
}

function domainSections(domain: DomainReport): string[] {
  return [
    ...domain.directions.map(directionSection),
    paragraphs('notes', wording.budgetNotes(domain)),
    section(
      wording.billTitle(domain),
      table(wording.billTable(domain.bill)),
      paragraphs('notes', wording.billNotes(domain.bill)),
      charts([billByVolume(domain.bill)]),
    ),
  ];
}

function directionSection(direction: DirectionReport): string {
  const { forecast, distances } = direction;
  return section(
    wording.directionTitle(direction),
    paragraphs('outlook', wording.outlook(direction)),
    table(wording.versionTable(direction)),
    paragraphs('notes', wording.versionNotes(direction)),
    charts([
      ...(forecast ? [qualityByCost(direction, forecast), qualityByWords(direction, forecast)] : []),
      ...(distances && 'cosines' in distances ? [distanceDensities(distances)] : []),
    ]),
    distances && 'missing' in distances
      ? paragraphs('notes', [`There is no plot of distances. ${distances.missing}`])
      : '',
  );
}

function section(title: string, ...parts: string[]): string {
  return `<section><h2>${escape(title)}</h2>\n${parts.join('\n')}</section>`;
}

function paragraphs(kind: 'notes' | 'outlook', texts: readonly string[]): string {
  return `<div class="${kind}">${texts.map((text) => `<p>${escape(text)}</p>`).join('')}</div>`;
}

function table({ columns, rows }: wording.TextTable): string {
  const row = (tag: 'th' | 'td', texts: string[]) => {
    const cells = texts.map(
      (text, index) => `<${tag}${columns[index]!.align ? ' class="right"' : ''}>${escape(text)}</${tag}>`,
    );
    return `<tr>${cells.join('')}</tr>`;
  };
  const titles = columns.map(({ title }) => title);
  const body = rows.map((texts) => row('td', texts)).join('\n');
  return `<div class="table"><table><thead>${row('th', titles)}</thead><tbody>${body}</tbody></table></div>`;
}

function charts(all: readonly Chart[]): string {
  return `<div class="charts">${all.map(figure).join('\n')}</div>`;
}

function figure({ title, legend, options }: Chart): string {
  // The project is compiled without the DOM's types.
  const { document } = parseHTML('<html></html>') as { document: object };
  const svg = plot({ ...options, document, ariaLabel: title }) as { outerHTML: string };
  const keys = legend.map(
    ({ label, colour }) => `<li><i style="background: ${colour}"></i>${escape(label)}</li>`,
  );
  return `<figure><figcaption>${escape(title)}</figcaption>${svg.outerHTML}<ul class="legend notes">${keys.join('')}</ul></figure>`;
}
