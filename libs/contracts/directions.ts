import { z } from 'zod';
import { canonicalLanguage } from '../foundation/languages.js';

export const domainNameSchema = z
  .string()
  .normalize('NFC')
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u,
    'a name has 1 to 64 letters, digits, dots, hyphens or underscores, and starts with a letter or digit',
  );

/** Stored in one spelling, so that `de_at`, `de-AT` and `ger-AT` name the same direction. */
const languageSchema = z.string().transform(canonical);

/** Target languages as a list, or as text with commas between them; or `all`. */
export const targetsSchema = z
  .union([z.string(), z.array(z.string()).min(1)])
  .transform((given, context): string[] | 'all' => {
    if (given === 'all') return given;
    const tags = typeof given === 'string' ? given.split(',') : given;
    return [...new Set(tags.map((tag) => canonical(tag, context)))];
  });

function canonical(tag: string, context: z.RefinementCtx): string {
  // `all` is also the code of a small language.
  const language = tag.trim() === 'all' ? undefined : canonicalLanguage(tag);
  if (language) return language;
  context.addIssue(`${JSON.stringify(tag)} is no language code; give one such as en, de or pt-BR`);
  return z.NEVER;
}

/** A hub id, perhaps with `@revision`, or a folder. */
export const modelReferenceSchema = z.string().min(1).max(4096);

/** The languages are needed only for a new direction, or where the domain has several. */
export const directionSelectorSchema = z.strictObject({
  domain: domainNameSchema,
  from: languageSchema.optional(),
  to: languageSchema.optional(),
});

export type DirectionSelector = z.infer<typeof directionSelectorSchema>;

export interface DirectionView {
  domain: string;
  from: string;
  to: string;
  /** The id of the base model, if the direction has one yet. */
  model: string | null;
}
