import { z } from 'zod';
import type { Pair } from '../foundation/pairs.js';
import type { Term } from '../foundation/terms.js';
import { directionSelectorSchema, modelReferenceSchema, type DirectionView } from './directions.js';
import { storedTextSchema } from './stored-text.js';

const MAX_TERM_CHARACTERS = 500;
const MAX_TERMS_ADDED = 10_000;

const termTextSchema = storedTextSchema(MAX_TERM_CHARACTERS).overwrite((text) =>
  text.replaceAll(/\s+/g, ' ').trim(),
);

const termSchema = z
  .strictObject({
    source: termTextSchema,
    target: termTextSchema.optional(),
    status: z.enum(['preferred', 'admitted', 'forbidden', 'keep']).default('preferred'),
  })
  .transform(({ source, target, status }, context): Term => {
    if (status === 'keep' && (target ?? source) !== source) {
      context.addIssue('a term to keep is not translated, so give it no target');
    } else if (status !== 'keep' && target === undefined) {
      context.addIssue('give a target, or the status keep for a term that is not to be translated');
    }
    return { source, target: target ?? source, status };
  });

export const glossaryQuerySchema = directionSelectorSchema.extend({
  /** Text in the source or the target, in any case. */
  search: termTextSchema.optional(),
});

export const termAdditionSchema = directionSelectorSchema.extend({
  /** For a direction that this request creates. */
  model: modelReferenceSchema.optional(),
  terms: z.array(termSchema).min(1).max(MAX_TERMS_ADDED),
  /** Removes the other targets that these sources had with the same status. */
  replace: z.boolean().optional(),
});

export const termRemovalSchema = directionSelectorSchema.extend({
  source: termTextSchema,
  /** All targets of the source unless given. */
  target: termTextSchema.optional(),
});

export type GlossaryQuery = z.infer<typeof glossaryQuerySchema>;
export type TermAddition = z.infer<typeof termAdditionSchema>;
export type TermRemoval = z.infer<typeof termRemovalSchema>;

export interface GlossaryView extends DirectionView {
  terms: Term[];
}

export interface GlossaryChange extends DirectionView {
  added: Term[];
  removed: Term[];
  /** What the glossary now says about the sources of the request. */
  terms: Term[];
}

export interface Contradiction {
  source: string;
  /** The glossary's rows for the source. */
  terms: Term[];
  /** Pairs that hold the source. */
  pairs: number;
  /** Those of them that use none of its targets, or a forbidden one. */
  contradicting: number;
  /** The shortest of those. */
  example: Pair;
}

export interface ContradictionReport {
  /** The pairs that were read: an even sample where it is less than `totalPairs`. */
  checkedPairs: number;
  totalPairs: number;
  /** How often a checked pair held a term, and how often it then followed the glossary. */
  uses: number;
  followed: number;
  /** The most contradicted first. */
  contradicted: Contradiction[];
}

export type GlossaryCheck = DirectionView & ContradictionReport;
