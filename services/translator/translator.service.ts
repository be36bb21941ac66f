import { setMaxListeners } from 'node:events';
import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Compute } from '../../libs/compute/jobs.js';
import type { TranslateRequest, TranslateResponse } from '../../libs/contracts/translations.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import { checkDirection, defaultModel } from '../../libs/models/directions.js';
import { COMPUTE, MODEL_SOURCE, type ModelSource } from '../../libs/platform/tokens.js';
import { VersionFiles, type RunnableVersion } from '../../libs/platform/version-files.js';
import { Store } from '../../libs/store/store.js';

interface Choice {
  runnable: RunnableVersion;
  version: number;
}

@Injectable()
export class TranslatorService implements OnModuleDestroy {
  readonly #shutdown = new AbortController();

  constructor(
    private readonly store: Store,
    private readonly versionFiles: VersionFiles,
    @Inject(MODEL_SOURCE) private readonly models: ModelSource,
    @Inject(COMPUTE) private readonly compute: Compute,
  ) {
    // Every request in flight listens to it.
    setMaxListeners(0, this.#shutdown.signal);
  }

  async translate(request: TranslateRequest, { onProgress }: Supervision = {}): Promise<TranslateResponse> {
    const supervision = { onProgress, signal: this.#shutdown.signal };
    const { domain, text, beam } = request;
    const { runnable, version } =
      domain === undefined
        ? await this.#chooseBase(request, supervision)
        : await this.#chooseVersion({ ...request, domain }, supervision);
    const translations = await this.compute.translate({ ...runnable, texts: text, beam }, supervision);
    return { translations, domain: domain ?? null, version, model: runnable.model.id };
  }

  onModuleDestroy(): void {
    this.#shutdown.abort(new Error('The translator is shutting down.'));
  }

  /** Reads the direction on every request, so that a promotion or rollback applies to the next one. */
  async #chooseVersion(
    request: TranslateRequest & { domain: string },
    supervision: Supervision,
  ): Promise<Choice> {
    if (request.model !== undefined) {
      throw new InputError(
        'Give --domain or --model, not both. For the base model of a domain, give --version 0.',
      );
    }
    const direction = await this.store.directions.require(request);
    const version = request.version ?? direction.liveVersion;
    return { version, runnable: await this.versionFiles.open(direction, version, supervision) };
  }

  async #chooseBase(request: TranslateRequest, supervision: Supervision): Promise<Choice> {
    const { from, to } = request;
    if (from === undefined || to === undefined) {
      throw new InputError('Say what to translate with: give --domain, or --model with --from and --to.');
    }
    if (request.version) throw new InputError('A version belongs to a domain. Give --domain with --version.');
    const model = await this.models.resolveModel(request.model ?? defaultModel({ from, to }), supervision);
    await checkDirection(model, { from, to });
    return { version: 0, runnable: { model, from, to } };
  }
}
