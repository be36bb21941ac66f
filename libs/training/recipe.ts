import { z } from 'zod';

/** How a version is trained. Every field has a default, so `{}` is the default recipe. */
export const recipeSchema = z.strictObject({
  seed: z.int().min(0).default(1),
  rank: z.int().min(1).max(128).default(8),
  /** Which matrices of an adapted layer get an adapter. */
  matrices: z.enum(['all', 'feed-forward', 'feed-forward+values']).default('feed-forward+values'),
  /** The share of the encoder, from the bottom, that is left as it is and so needs no backward pass. */
  frozenEncoderShare: z.number().min(0).max(1).default(0.5),
  /** Passes over the new pairs. Left out, it follows their number. */
  epochs: z.number().positive().max(100).optional(),
  learningRate: z.number().positive().default(2e-3),
  /** How much faster the second matrix of each adapter learns than the first (Hayou et al. 2024). */
  upRateFactor: z.number().positive().default(4),
  /** Target tokens a step. */
  batchTokens: z.int().min(32).max(4096).default(256),
  /** General text mixed in, as a share of the domain's target tokens. */
  generalShare: z.number().min(0).max(10).default(0.3),
});

export type Recipe = z.infer<typeof recipeSchema>;
