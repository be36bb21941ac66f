import { setMaxListeners } from 'node:events';
import { errorMessage, InputError } from '../foundation/errors.js';
import type { Progress } from '../foundation/progress.js';
import type { Engine } from '../translation/engine.js';
import type { FromWorker, ToWorker } from './messages.js';

const PROGRESS_INTERVAL_MS = 50;

// Ctrl-C reaches every process of the terminal's group. The parent decides what stops, and when.
process.on('SIGINT', () => undefined);
// The channel closes however the parent ends.
process.on('disconnect', () => process.exit(0));
process.on('message', (message: ToWorker) => {
  if (message.type === 'start') void run(message);
  else running.get(message.id)?.abort();
});

// Loaded after the handlers above are in place, as it takes a while.
const engineModule = import('../translation/engine.js');
const running = new Map<number, AbortController>();

interface Lease {
  threads: number;
  engine: Promise<Engine>;
  jobs: number;
}

/** An engine's thread count is fixed and its weights are large, so one is kept, and replaced when it must be. */
let current: Lease | undefined;

async function run({ id, work, reportsProgress }: Extract<ToWorker, { type: 'start' }>): Promise<void> {
  const controller = new AbortController();
  // Every sentence of a job may listen to its signal.
  setMaxListeners(0, controller.signal);
  running.set(id, controller);
  const supervision = { signal: controller.signal, onProgress: reportsProgress ? reporter(id) : undefined };
  const lease = acquire(work.threads);
  try {
    const engine = await lease.engine;
    const result = await (work.kind === 'translate'
      ? engine.translate(work.job, supervision)
      : engine.train(work.job, supervision));
    send({ type: 'done', id, result });
  } catch (error) {
    const stack = error instanceof Error ? error.stack : undefined;
    send({
      type: 'failed',
      id,
      message: errorMessage(error),
      stack,
      isInputError: error instanceof InputError,
    });
  }
  running.delete(id);
  if (--lease.jobs === 0 && lease !== current) await (await lease.engine).close();
}

function acquire(threads: number): Lease {
  if (current?.threads !== threads) {
    current = { threads, engine: openEngine(threads, current?.jobs === 0 ? current : undefined), jobs: 0 };
  }
  current.jobs++;
  return current;
}

async function openEngine(threads: number, replaced: Lease | undefined): Promise<Engine> {
  await (await replaced?.engine)?.close();
  return new (await engineModule).Engine({ threads });
}

/** Passes on the first and last report of each stage, and a few a second in between. */
function reporter(id: number): (progress: Progress) => void {
  let last = { stage: '', time: 0 };
  return (progress) => {
    const time = performance.now();
    const isDue = progress.stage !== last.stage || time - last.time >= PROGRESS_INTERVAL_MS;
    if (!isDue && progress.done < progress.total) return;
    last = { stage: progress.stage, time };
    send({ type: 'progress', id, progress });
  };
}

function send(message: FromWorker): void {
  // A write fails only when the parent is gone, and `disconnect` follows.
  process.send?.(message, () => undefined);
}
