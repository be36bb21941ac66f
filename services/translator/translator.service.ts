import { setMaxListeners } from 'node:events';
import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Compute } from '../../libs/compute/jobs.js';
import type { TranslateRequest, TranslateResponse } from '../../libs/contracts/translations.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import { checkDirection, defaultModel } from '../../libs/models/directions.js';
import { Guides } from '../../libs/platform/guides.js';
import { COMPUTE, MODEL_SOURCE, type ModelSource } from '../../libs/platform/tokens.js';
import { VersionFiles, type RunnableVersion } from '../../libs/platform/version-files.js';
import type { Direction } from '../../libs/store/direction-repository.js';
import { Store } from '../../libs/store/store.js';

interface Choice {
  runnable: RunnableVersion;
  version: number;
  /** Absent for a model that is named without a domain. */
  direction?: Direction;
}

@Injectable()
export class TranslatorService implements OnModuleDestroy {
  readonly #shutdown = new AbortController();

  constructor(
    private readonly store: Store,
    private readonly versionFiles: VersionFiles,
    private readonly guides: Guides,
    @Inject(MODEL_SOURCE) private readonly models: ModelSource,
    @Inject(COMPUTE) private readonly compute: Compute,
  ) {
    // Every request in flight listens to it.
    setMaxListeners(0, this.#shutdown.signal);
  }

  async translate(request: TranslateRequest, { onProgress }: Supervision = {}): Promise<TranslateResponse> {
    const supervision = { onProgress, signal: this.#shutdown.signal };
    const { domain, text, beam } = request;
    const { runnable, version, direction } =
      domain === undefined
        ? await this.#chooseBase(request, supervision)
        : await this.#chooseVersion({ ...request, domain }, supervision);
    const translateTexts = async (texts: string[]) => {
      const guides = direction && (await this.guides.of(direction, texts, request, supervision));
      return this.compute.translate({ ...runnable, texts, guides, beam }, supervision);
    };
    const translations =
      request.format === 'html'
        ? await (await import('../../libs/documents/html-fragments.js')).translateHtml(text, translateTexts)
        : await translateTexts(text);
    return { translations, domain: domain ?? null, version, model: runnable.model.id };
  }

  onModuleDestroy(): void {
    this.#shutdown.abort(new Error('The translator is shutting down.'));
  }

  /** Reads the direction on every request, so that a promotion, rollback, term or correction applies to the next one. */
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
    return { direction, version, runnable: await this.versionFiles.open(direction, version, supervision) };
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
