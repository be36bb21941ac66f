import type { Command } from 'commander';
import type { CorpusView } from '../../libs/contracts/corpora.js';
import { addDirectionOptions, selectorOf, withOptions, type DirectionOptions } from '../options.js';
import { printResult } from '../output/print.js';
import { formatTable, type Column } from '../output/table.js';
import { formatCount, formatTime } from '../output/units.js';
import { withSession } from '../session.js';

const COLUMNS: readonly Column[] = [
  { title: 'id' },
  { title: 'direction' },
  { title: 'role' },
  { title: 'rows', align: 'right' },
  { title: 'dropped', align: 'right' },
  { title: 'imported' },
  { title: 'name' },
];

export function registerCorpora(program: Command): void {
  const command = program.command('corpora').description('list the files that a domain was given');
  addDirectionOptions(command).action(withOptions(listCorpora));
}

async function listCorpora(options: DirectionOptions): Promise<void> {
  const corpora = await withSession(options, ['gateway'], ({ api }) =>
    api.get<CorpusView[]>('/v1/corpora', selectorOf(options)),
  );
  printResult(options, corpora, () =>
    corpora.length === 0 ? `${options.domain} has no corpora.` : formatTable(COLUMNS, corpora.map(toCells)),
  );
}

function toCells({ id, from, to, role, rows, dropped, createdAt, name }: CorpusView): string[] {
  return [id, `${from} to ${to}`, role, formatCount(rows), formatCount(dropped), formatTime(createdAt), name];
}
