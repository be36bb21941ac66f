// Imports only types, because the command line lists the presets in its help.
import type { StudyBody } from '../contracts/studies.js';

export const PRESET_NAMES = ['published'] as const;

export const PRESETS: Record<(typeof PRESET_NAMES)[number], Partial<StudyBody>> = {
  /** Kalimuthu, Barz and Sonntag 2019. */
  published: {
    segments: [50, 100, 150, 200, 250, 300, 350, 400],
    strategies: ['sif-tail'],
    epochs: [1, 5, 10, 20],
    repeats: 5,
    incremental: true,
    testSize: 100,
    poolSize: 400,
  },
};
