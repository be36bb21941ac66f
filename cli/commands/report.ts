import { extname } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import type { ReportFormat } from '../../libs/contracts/reports.js';
import { InputError } from '../../libs/foundation/errors.js';
import { writeOutput } from '../files.js';
import { addDirectionOptions, selectorOf, withOptions, type CommonOptions } from '../options.js';
import { printJson, printNote, printResult } from '../output/print.js';
import { printable } from '../output/printable.js';
import { describeReport, fetchReport, type ReportRequest } from '../reporting.js';
import { withSession } from '../session.js';

const FORMATS: Record<string, ReportFormat> = {
  '.csv': 'csv',
  '.html': 'html',
  '.htm': 'html',
  '.json': 'json',
};

interface ReportOptions extends CommonOptions, ReportRequest {
  output?: string;
}

export function registerReport(program: Command): void {
  const description = 'show quality against cost, what more words should buy, and the monthly bill';
  addDirectionOptions(program.command('report').description(description), 'optional')
    .option('-o, --output <file>', 'write it to a .html page with charts, a .csv or a .json file')
    .option('--characters <n>', 'characters translated in a month (default: 1000000)', parseAmount)
    .option(
      '--training-hours <n>',
      'hours of training that a hosted engine bills in a month (default: 3)',
      parseAmount,
    )
    .option('--distances', 'add the distances from general text to JSON, as a page has them')
    .option('--no-distances', 'leave them out of a page, which then needs no model')
    .action(withOptions(report));
}

function parseAmount(text: string): number {
  if (!/^\d+(?:\.\d+)?$/.test(text))
    throw new InvalidArgumentError('Give a plain number, such as 3 or 2500000.');
  return Number(text);
}

async function report(options: ReportOptions): Promise<void> {
  const { output: file, characters, trainingHours, distances } = options;
  const query = { ...selectorOf(options), characters, trainingHours, distances };
  if (file === undefined) {
    const result = await withSession(options, ['gateway'], (session) => fetchReport(session, query));
    return printResult(options, result, describeReport);
  }
  const format = FORMATS[extname(file).toLowerCase()];
  if (!format)
    throw new InputError(`The ending of ${file} names no form of report. End it in .html, .csv or .json.`);
  await withSession(options, ['gateway'], async ({ api }) =>
    writeOutput(file, (await api.download('/v1/reports', { ...query, format })).body),
  );
  if (options.json) printJson({ file, format });
  else printNote(`Wrote the report to ${printable(file)}.`);
}
