import { z } from 'zod';

/** How a version is trained. Every field has a default, so `{}` is the default recipe. */
export const recipeSchema = z.strictObject({
  seed: z.int().min(0).default(1),
  rank: z.int().min(1).max(128).default(16),
  epochs: z.number().positive().max(100).optional(),
  learningRate: z.number().positive().default(2e-3),
});

export type Recipe = z.infer<typeof recipeSchema>;
