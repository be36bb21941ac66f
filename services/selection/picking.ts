import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { fromFault, type Fault } from '../../libs/contracts/faults.js';
import { installedPath } from '../../libs/foundation/installation.js';
import { Picker } from './picker.js';

/** Below this many segments, starting a thread takes about as long as picking. */
const THREAD_FROM_SEGMENTS = 2000;

export interface Call<Method extends keyof Picker = keyof Picker> {
  method: Method;
  args: Parameters<Picker[Method]>;
}

export type Answer = { result: unknown } | { fault: Fault };

/** A `Picker` that takes one call at a time. */
export interface Picking {
  call<Method extends keyof Picker>(
    method: Method,
    ...args: Parameters<Picker[Method]>
  ): Promise<ReturnType<Picker[Method]>>;
  close(): Promise<unknown>;
}

export function callPicker<Method extends keyof Picker>(picker: Picker, { method, args }: Call<Method>) {
  return Reflect.apply(picker[method], picker, args) as ReturnType<Picker[Method]>;
}

/** A large pick runs in a thread, so that this one goes on renewing leases and answering requests. */
export function startPicking(segments: number, signal: AbortSignal): Picking {
  if (segments < THREAD_FROM_SEGMENTS) {
    const picker = new Picker();
    return {
      call: async (method, ...args) => callPicker(picker, { method, args }),
      close: async () => undefined,
    };
  }
  signal.throwIfAborted();
  const thread = new Worker(installedPath('dist/services/selection/picker-thread.js'), { execArgv: [] });
  // Throws the thread's error, and at an abort.
  const answers = on(thread, 'message', { signal });
  return {
    async call(method, ...args) {
      signal.throwIfAborted();
      thread.postMessage({ method, args });
      const [answer] = (await answers.next()).value as [Answer];
      if ('fault' in answer) throw fromFault(answer.fault);
      return answer.result as ReturnType<Picker[typeof method]>;
    },
    close: () => thread.terminate(),
  };
}
