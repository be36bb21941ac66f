import { z } from 'zod';

export const domainNameSchema = z
  .string()
  .normalize('NFC')
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u,
    'a name has 1 to 64 letters, digits, dots, hyphens or underscores, and starts with a letter or digit',
  );

/** Stored in one spelling, so that `de_at` and `de-AT` name the same direction. */
export const languageSchema = z.string().transform((tag, context) => {
  try {
    return Intl.getCanonicalLocales(tag.replaceAll('_', '-'))[0]!;
  } catch {
    context.addIssue(`${JSON.stringify(tag)} is no language code; give one such as en, de or pt-BR`);
    return z.NEVER;
  }
});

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
