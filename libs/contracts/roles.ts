// Free of zod, because the command line lists these in its help.

export const ROLES = ['pairs', 'test', 'general', 'general-test'] as const;
export type Role = (typeof ROLES)[number];

/** Here `pairs` is the training side alone: the test and validation shares have their own names. */
export const EXPORT_ROLES = [...ROLES, 'validation'] as const;
export type ExportRole = (typeof EXPORT_ROLES)[number];
