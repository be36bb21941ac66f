import { Injectable } from '@nestjs/common';
import type { Provenance } from '../../libs/contracts/versions.js';
import type { Pair } from '../../libs/foundation/pairs.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import { readShippedText } from '../../libs/platform/shipped-text.js';
import { StoredTranslations } from '../../libs/platform/stored-translations.js';
import type { Direction } from '../../libs/store/direction-repository.js';
import { Store } from '../../libs/store/store.js';

/** Training draws its own sample from these. */
const MOST_PAIRS = 3000;
/** Having the base model translate takes time, so about one sentence is made for each pair of the domain. */
const FEWEST_BASE_TRANSLATIONS = 200;

export interface Replay {
  origin: Provenance['replay'];
  pairs: Pair[];
}

/** General text to mix into training, so that the model keeps what it knew. No held-out source is in it. */
@Injectable()
export class ReplayText {
  constructor(
    private readonly store: Store,
    private readonly translations: StoredTranslations,
  ) {}

  async load(
    direction: Direction,
    { lastPosition, domainPairs }: { lastPosition: number; domainPairs: number },
    { signal, onProgress }: Supervision,
  ): Promise<Replay> {
    const { segments } = this.store;
    const imported = await segments.sample(direction.id, 'general', lastPosition, MOST_PAIRS);
    if (imported.length > 0) return { origin: 'imported', pairs: imported };

    const shipped = await readShippedText(direction, 'general');
    const pairs = (await segments.withoutHeldOut(direction.id, shipped.pairs)).slice(0, MOST_PAIRS);
    if (pairs.length === 0) return { origin: 'none', pairs };
    if (shipped.hasTargets) return { origin: 'shipped', pairs };

    const texts = pairs.slice(0, Math.max(FEWEST_BASE_TRANSLATIONS, domainPairs)).map(({ source }) => source);
    const targets = await this.translations.translate(
      { direction, version: 0, texts },
      { stage: 'Translating general text', signal, onProgress },
    );
    return {
      origin: 'base-translations',
      pairs: texts.map((source, index) => ({ source, target: targets[index]! })),
    };
  }
}
