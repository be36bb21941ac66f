import type { Command } from 'commander';
import type { TaskView } from '../../libs/contracts/tasks.js';
import { parseWholeNumber, withOptions, type CommonOptions } from '../options.js';
import { printResult } from '../output/print.js';
import { formatAmount } from '../output/progress.js';
import { formatTable } from '../output/table.js';
import { formatTime } from '../output/units.js';
import { withSession } from '../session.js';

export function registerTasks(program: Command): void {
  program
    .command('tasks')
    .description('list the steps of imports, orders, trainings and studies, newest first')
    .option('--domain <name>', 'only those of this domain')
    .option('--limit <n>', 'how many (default: 20)', parseWholeNumber)
    .action(withOptions(listTasks));
}

async function listTasks(options: CommonOptions & { domain?: string; limit?: number }): Promise<void> {
  const { domain, limit } = options;
  const tasks = await withSession(options, ['gateway'], ({ api }) =>
    api.get<TaskView[]>('/v1/tasks', { domain, limit }),
  );
  printResult(options, tasks, describeTasks);
}

function describeTasks(tasks: TaskView[]): string {
  if (tasks.length === 0) return 'There are no tasks.';
  return formatTable(
    ['Queued', 'Domain', 'Task', 'State', 'Attempts', 'Detail'].map((title) => ({ title })),
    tasks.map(({ createdAt, domain, kind, shard, state, attempts, progress, error }) => [
      formatTime(createdAt),
      domain,
      shard === 0 ? kind : `${kind} ${shard}`,
      state,
      String(attempts),
      error?.message ?? (progress ? `${progress.stage}: ${formatAmount(progress)}` : ''),
    ]),
  );
}
