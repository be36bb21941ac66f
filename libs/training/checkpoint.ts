import { existsSync } from 'node:fs';
import { InputError } from '../foundation/errors.js';
import { readSafetensors, writeSafetensors } from '../models/safetensors.js';
import type { Moments } from './adam.js';
import type { Tensors } from './parameters.js';

export interface Standing {
  /** Steps taken. */
  step: number;
  bestStep: number;
  /** On the validation set, in nats a token. The last two are null until a checkpoint has been measured. */
  startLoss: number;
  bestLoss: number | null;
  leastLoss: number | null;
}

/** All that a run needs to go on exactly as it would have: the batches follow from the seed. */
export interface TrainingState extends Moments, Standing {
  parameters: Tensors;
  best: Tensors;
}

const GROUPS = ['parameters', 'best', 'means', 'squares'] as const;

export function writeCheckpoint(path: string, runDigest: string, state: TrainingState): Promise<void> {
  const { step, bestStep, startLoss, bestLoss, leastLoss } = state;
  const tensors = new Map(
    GROUPS.flatMap((group) =>
      [...state[group]].map(([name, tensor]) => [`${group}/${name}`, tensor] as const),
    ),
  );
  const standing: Standing = { step, bestStep, startLoss, bestLoss, leastLoss };
  return writeSafetensors(path, {
    tensors,
    metadata: { run: runDigest, standing: JSON.stringify(standing) },
  });
}

/** The state of the run with this digest. A damaged file, or one of another run, only means starting over. */
export function readCheckpoint(path: string, runDigest: string): TrainingState | undefined {
  if (!existsSync(path)) return undefined;
  let file;
  try {
    file = readSafetensors(path);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
  if (file.metadata.run !== runDigest) return undefined;
  const state = { ...JSON.parse(file.metadata.standing!) } as TrainingState;
  for (const group of GROUPS) {
    const members = [...file.tensors].filter(([name]) => name.startsWith(`${group}/`));
    state[group] = new Map(members.map(([name, tensor]) => [name.slice(group.length + 1), tensor]));
  }
  return state;
}
