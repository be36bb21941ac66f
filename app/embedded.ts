import { access, constants, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { InjectOptions, LightMyRequestResponse } from 'fastify';
import type { Compute } from '../libs/compute/jobs.js';
import { ComputePool } from '../libs/compute/pool.js';
import { errorCode, errorMessage, explainWriteError, InputError } from '../libs/foundation/errors.js';
import { Blobs } from '../libs/platform/blobs.js';
import type { Settings } from '../libs/platform/settings.js';
import type { ModelSource } from '../libs/platform/tokens.js';
import type { ServiceName } from './services.js';

export interface EmbeddedOptions {
  settings: Settings;
  services: readonly ServiceName[];
  /** In place of the pool of child processes. */
  compute?: Compute;
  /** In place of the hub and its cache. */
  models?: ModelSource;
}

export interface Embedded {
  /** Calls the REST API in this process: no port, no key. */
  inject(request: InjectOptions): Promise<LightMyRequestResponse>;
  /** Interrupts running tasks, so that they can be resumed, and releases everything. */
  close(): Promise<void>;
}

/** Runs services over a home folder: SQLite, a folder of blobs, and child processes. */
export async function startEmbedded(options: EmbeddedOptions): Promise<Embedded> {
  const { settings, services } = options;
  await openHome(settings.home);
  const compute = options.compute ?? startPool(settings, services);
  const opened: { close(): Promise<void> }[] = [compute];
  const close = async () => {
    for (const part of opened.splice(0).reverse()) await part.close();
  };
  try {
    // Only now, so that the child process starts while Nest loads.
    const [{ createApplication }, { Store }, models] = await Promise.all([
      import('./application.js'),
      import('../libs/store/store.js'),
      options.models ?? import('../libs/models/hub/resolve.js'),
    ]);
    const store = await Store.openSqlite(join(settings.home, 'attune.db'));
    opened.push(store);
    const blobs = new Blobs(join(settings.home, 'blobs'));
    const application = await createApplication({ settings, store, blobs, compute, models }, services);
    opened.push(application);
    return { inject: (request) => application.inject(request), close };
  } catch (error) {
    await close();
    throw error;
  }
}

function startPool({ cores }: Settings, services: readonly ServiceName[]): Compute {
  const pool = new ComputePool({ cores });
  if (services.includes('translator') || services.includes('trainer')) pool.warmUp();
  return pool;
}

async function openHome(home: string): Promise<void> {
  try {
    // It holds the user's texts, so others on the machine may not read it.
    await mkdir(home, { recursive: true, mode: 0o700 });
    await access(home, constants.W_OK);
  } catch (error) {
    const explained = explainWriteError(error, home);
    if (explained !== error) throw explained;
    const cause = errorCode(error) === 'EEXIST' ? 'it is a file' : errorMessage(error);
    throw new InputError(
      `Cannot keep Attune's data in ${home}: ${cause}. Give a folder you can write with --home.`,
    );
  }
}
