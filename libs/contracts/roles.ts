// Free of zod, because the command line lists these in its help.
import type { Shape } from '../formats/units.js';

export const ROLES = [
  'pairs',
  'pool',
  'target-text',
  'test',
  'general',
  'general-test',
  'glossary',
  'do-not-translate',
  'corrections',
] as const;
export type Role = (typeof ROLES)[number];

/** The sets that segments are divided into. Here `pairs` is the training side alone, corrections included. */
export const SEGMENT_SETS = [
  'pairs',
  'validation',
  'test',
  'general',
  'general-test',
  'pool',
  'target-text',
] as const;
export type SegmentSet = (typeof SEGMENT_SETS)[number];

/** `memory` is every imported pair, whatever its set, and every correction. */
export const EXPORT_ROLES = [...ROLES, 'validation', 'memory', 'dropped'] as const;
export type ExportRole = (typeof EXPORT_ROLES)[number];

const SHAPES: Partial<Record<ExportRole, Shape>> = {
  pool: 'source',
  'target-text': 'target',
  glossary: 'terms',
  'do-not-translate': 'names',
};

export function shapeOf(role: ExportRole): Shape {
  return SHAPES[role] ?? 'pairs';
}

/** Rows of these roles are terms; those of all others are segments. */
export function isTermRole(role: ExportRole): role is 'glossary' | 'do-not-translate' {
  return role === 'glossary' || role === 'do-not-translate';
}
