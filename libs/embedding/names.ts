// Free of imports, because the command line lists these in its help.
export const ENCODERS = ['model', 'words', 'bert'] as const;
export type EncoderKind = (typeof ENCODERS)[number];
