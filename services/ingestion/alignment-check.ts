import { Inject, Injectable } from '@nestjs/common';
import { findMisaligned, FULL_CHECK_PAIRS } from '../../libs/cleaning/misalignment.js';
import type { Compute } from '../../libs/compute/jobs.js';
import type { DirectionImport } from '../../libs/contracts/corpora.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import { COMPUTE, MODEL_SOURCE, type ModelSource } from '../../libs/platform/tokens.js';
import type { NewDirection } from '../../libs/store/direction-repository.js';
import type { StagedLot } from '../../libs/store/staging-lot.js';

/** Asks a direction's base model which staged pairs are no translations of each other. It holds no lock. */
@Injectable()
export class AlignmentCheck {
  constructor(
    @Inject(COMPUTE) private readonly compute: Compute,
    @Inject(MODEL_SOURCE) private readonly models: ModelSource,
  ) {}

  /** Drops the misaligned pairs, and says how many it could not check. */
  async run(
    lots: readonly StagedLot[],
    { from, to, model }: NewDirection,
    supervision: Supervision,
  ): Promise<DirectionImport['unchecked']> {
    let pairs = 0;
    let cause = model ? 'the model cannot judge them' : 'the direction has no base model';
    for (const lot of lots) {
      const total = await lot.count();
      if (!model) pairs += total;
      if (!model || total === 0) continue;
      const { unchecked } = await findMisaligned(
        {
          compute: this.compute,
          model: await this.models.reopenModel(model, supervision),
          from,
          to,
          pages: lot.pages(),
          total,
          onFound: (found) => lot.dropAt('misaligned', found),
        },
        supervision,
      );
      pairs += unchecked;
      if (total > FULL_CHECK_PAIRS) cause = 'so many pairs are checked by samples';
    }
    return pairs > 0 ? { pairs, cause } : undefined;
  }
}
