import { setMaxListeners } from 'node:events';
import { errorMessage, InputError } from '../foundation/errors.js';
import type { Progress, Supervision } from '../foundation/progress.js';
import type { Engine } from '../translation/engine.js';
import type { FromWorker, Results, ToWorker, Work } from './messages.js';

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

/** Made by the first job. The pool sends a worker only jobs of one thread count. */
let engine: Promise<Engine> | undefined;

async function run({ id, work, reportsProgress }: Extract<ToWorker, { type: 'start' }>): Promise<void> {
  const controller = new AbortController();
  // Every sentence of a job may listen to its signal.
  setMaxListeners(0, controller.signal);
  running.set(id, controller);
  const supervision = { signal: controller.signal, onProgress: reportsProgress ? reporter(id) : undefined };
  engine ??= engineModule.then(({ Engine }) => new Engine({ threads: work.threads }));
  try {
    const result = await perform(await engine, work, supervision);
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
}

function perform(engine: Engine, work: Work, supervision: Supervision): Promise<Results[keyof Results]> {
  switch (work.kind) {
    case 'translate':
      return engine.translate(work.job, supervision);
    case 'score':
      return engine.scorePairs(work.job, supervision);
    case 'embed':
      return engine.embed(work.job, supervision);
    case 'train':
      return engine.train(work.job, supervision);
  }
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
