import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { installedPath } from '../../libs/foundation/installation.js';
import { Inspector, type Batch, type Findings } from './inspector.js';

/** Below this size, starting a thread takes longer than it saves. */
const THREAD_FROM_BYTES = 1_000_000;
/** Far above what the inspector holds. V8 collects garbage sooner in a heap that it is told to keep small. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 512 };

/** An `Inspector` that answers each batch, in order. */
export interface Inspection {
  send(batch: Batch): void;
  receive(): Promise<Findings>;
  close(): Promise<unknown>;
}

/** For large files it runs in a thread, beside the reading and staging, which take about as long. */
export function startInspection(bytes: number): Inspection {
  if (bytes < THREAD_FROM_BYTES) {
    const inspector = new Inspector();
    const sent: Batch[] = [];
    return {
      send: (batch) => void sent.push(batch),
      receive: async () => inspector.inspect(sent.shift()!),
      close: async () => undefined,
    };
  }
  const thread = new Worker(installedPath('dist/services/ingestion/inspector-thread.js'), {
    resourceLimits: THREAD_LIMITS,
    execArgv: [],
  });
  // Keeps the messages until they are asked for, and throws the thread's error.
  const answers = on(thread, 'message');
  return {
    send: (batch) => thread.postMessage(batch),
    receive: async () => ((await answers.next()).value as [Findings])[0],
    close: () => thread.terminate(),
  };
}
