import type { Needs, Signals } from '../sampling/selection.js';
import type { EncoderKind } from './names.js';

/** Texts in a shard: enough to outweigh the cost of a task, and few enough that a stop loses little. */
export const SHARD_SIZES = { model: 10_000, words: 10_000, bert: 2000, uncertainty: 500 } as const;

export interface Shard {
  signal: keyof Needs;
  /** The place of its texts among those that need this signal. `end` is exclusive. */
  start: number;
  end: number;
}

export function cutShards(needs: Needs, encoder: EncoderKind): Shard[] {
  const cut = (signal: keyof Needs, size: number) => {
    const { length } = needs[signal];
    return Array.from({ length: Math.ceil(length / size) }, (_, index) => ({
      signal,
      start: index * size,
      end: Math.min(length, (index + 1) * size),
    }));
  };
  return [...cut('vectors', SHARD_SIZES[encoder]), ...cut('uncertainty', SHARD_SIZES.uncertainty)];
}

export function countTexts(shards: readonly Shard[]): number {
  return shards.reduce((sum, { start, end }) => sum + end - start, 0);
}

/** Puts the shards' results together, holding one at a time beside the whole. A result has a row for each text. */
export async function joinShards(
  shards: readonly Shard[],
  resultOf: (index: number) => Promise<Float32Array>,
): Promise<Signals> {
  const signals: Signals = {};
  for (const [index, { signal, start, end }] of shards.entries()) {
    const rows = await resultOf(index);
    const width = rows.length / (end - start);
    const whole = () => new Float32Array(shards.findLast((shard) => shard.signal === signal)!.end * width);
    const data =
      signal === 'vectors'
        ? (signals.vectors ??= { width, data: whole() }).data
        : (signals.uncertainty ??= whole());
    data.set(rows, start * width);
  }
  return signals;
}
