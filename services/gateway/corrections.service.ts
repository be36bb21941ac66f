import { Injectable } from '@nestjs/common';
import type { CorrectionRequest, CorrectionResult } from '../../libs/contracts/corrections.js';
import type { Pair } from '../../libs/foundation/pairs.js';
import { checkCorrection } from '../../libs/memory/correction-check.js';
import { queueAutomaticRound } from '../../libs/platform/automatic-rounds.js';
import { directionView } from '../../libs/store/direction-repository.js';
import type { Store } from '../../libs/store/store.js';
import { KnowledgeEdits } from './knowledge-edits.js';

@Injectable()
export class CorrectionsService {
  constructor(private readonly edits: KnowledgeEdits) {}

  /** Safe to repeat. */
  add(request: CorrectionRequest): Promise<CorrectionResult> {
    const pair = { source: request.source, target: request.target };
    const warnings = checkCorrection(pair);
    return this.edits.apply(request, async (transaction, direction) => ({
      ...directionView(direction),
      ...pair,
      ...(await file(transaction, direction.id, pair)),
      warnings,
      round: await queueAutomaticRound(transaction, direction),
    }));
  }
}

async function file({ memory, segments }: Store, directionId: string, pair: Pair) {
  const rivals = await memory.rivals(directionId, pair.source);
  const [winner] = rivals;
  const previous = winner?.target ?? null;
  if (winner?.isCorrection && winner.source === pair.source && winner.target === pair.target) {
    return { previous, trained: winner.isTrained };
  }
  await memory.supersede(directionId, rivals, pair);
  return { previous, ...(await segments.addCorrection(directionId, pair)) };
}
