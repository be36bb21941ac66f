import { InvalidArgumentError, type Command } from 'commander';
import type { ReadOptions } from '../libs/formats/units.js';

/** How to read a file, apart from its languages and what it is read for. */
export type FileOptions = Pick<
  ReadOptions,
  'format' | 'encoding' | 'delimiter' | 'columns' | 'sheet' | 'unwrap'
>;

const DELIMITER_NAMES = new Map([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['comma', ','],
  ['semicolon', ';'],
  ['pipe', '|'],
]);

export function addReadOptions(command: Command): Command {
  command.option(
    '--format <name>',
    "the files' format, where their ending does not give it: tmx, xliff, csv, ...",
  );
  return addEncodingOption(command)
    .option('--delimiter <character>', "what parts a table's cells: , ; | tab or another", parseDelimiter)
    .option(
      '--columns <list>',
      "a table's source and target columns, by header, letter or number: B,D",
      parseList,
    )
    .option('--sheet <name>', 'the one sheet of a workbook to read, by name or number')
    .option('--unwrap', 'in plain text, only a blank line ends a paragraph');
}

export function addEncodingOption(command: Command): Command {
  return command.option(
    '--encoding <name>',
    'of text that is not UTF-8 and has no byte-order mark: windows-1252, ...',
  );
}

export function readOptionsOf({
  format,
  encoding,
  delimiter,
  columns,
  sheet,
  unwrap,
}: FileOptions): FileOptions {
  return { format, encoding, delimiter, columns, sheet, unwrap };
}

function parseDelimiter(text: string): string {
  return DELIMITER_NAMES.get(text.toLowerCase()) ?? text;
}

export function parseList(text: string): string[] {
  const items = text.split(',').map((item) => item.trim());
  if (items.includes('')) throw new InvalidArgumentError('Give names with a comma between each two.');
  return items;
}
