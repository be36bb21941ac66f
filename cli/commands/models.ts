import type { Command } from 'commander';
import type { CachedModelView } from '../../libs/contracts/models.js';
import { withOptions, type CommonOptions } from '../options.js';
import { printResult } from '../output/print.js';
import { formatTable } from '../output/table.js';
import { formatBytes } from '../output/units.js';
import { withSession } from '../session.js';

export function registerModels(program: Command): void {
  program
    .command('models')
    .description('list the base models in the Hugging Face cache that Attune can run')
    .action(withOptions(listModels));
}

async function listModels(options: CommonOptions): Promise<void> {
  const models = await withSession(options, ['gateway'], ({ api }) =>
    api.get<CachedModelView[]>('/v1/models'),
  );
  printResult(options, models, describeModels);
}

function describeModels(models: CachedModelView[]): string {
  if (models.length === 0) return 'No model is cached. The first command that needs one downloads it.';
  return formatTable(
    [{ title: 'Model' }, { title: 'Revision' }, { title: 'Size', align: 'right' }, { title: 'Domains' }],
    models.map(({ id, revision, bytes, domains }) => [
      id,
      revision.slice(0, 7),
      formatBytes(bytes),
      domains.join(', '),
    ]),
  );
}
