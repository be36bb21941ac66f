import { setMaxListeners } from 'node:events';
import type { ServiceName } from '../app/services.js';
import type { ApiClient } from './api-client.js';
import { watchInterrupts } from './interrupt.js';
import type { CommonOptions } from './options.js';
import { ProgressDisplay } from './output/progress.js';

export interface Session {
  api: ApiClient;
  progress: ProgressDisplay;
  /** Aborts at Ctrl-C. */
  signal: AbortSignal;
}

export const TRAINING_SERVICES: readonly ServiceName[] = ['gateway', 'ingestion', 'trainer', 'evaluator'];

/** Boots `services` in this process for the length of `work`. `wayOn` is said after Ctrl-C. */
export async function withSession<T>(
  { home }: CommonOptions,
  services: readonly ServiceName[],
  work: (session: Session) => Promise<T>,
  wayOn = services.includes('trainer') ? 'Run the same command again to go on from here.' : '',
): Promise<T> {
  const signal = watchInterrupts(`Interrupted. ${wayOn}`.trim());
  setMaxListeners(0, signal);
  const [{ startEmbedded }, { Settings }, { ApiClient }] = await Promise.all([
    import('../app/embedded.js'),
    import('../libs/platform/settings.js'),
    import('./api-client.js'),
  ]);
  const embedded = await startEmbedded({ settings: new Settings(home), services });
  const progress = new ProgressDisplay();
  try {
    const api = new ApiClient((request) => embedded.inject(request), { signal, onProgress: progress.update });
    return await work({ api, progress, signal });
  } catch (error) {
    // Streams and timers each have their own way of saying that they were aborted.
    throw signal.aborted ? signal.reason : error;
  } finally {
    progress.clear();
    await embedded.close();
  }
}
