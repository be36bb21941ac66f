/** The rules that judge a row by its text, in the order in which they run. Only the last needs a model. */
export const CLEANING_RULES = [
  'empty',
  'garbled',
  'noWords',
  'untranslated',
  'length',
  'mixedScript',
  'wrongLanguage',
  'lengthRatio',
  'misaligned',
] as const;

export type CleaningRule = (typeof CLEANING_RULES)[number];

/** A row with an empty side is of use to nothing, so that rule always runs. */
export const OPTIONAL_RULES = CLEANING_RULES.filter((rule) => rule !== 'empty');
