import { expect, test } from 'vitest';
import { canonicalLanguage, takesLanguage } from './languages.js';

test.each([
  ['HR_hr', 'hr-HR'],
  ['hrv', 'hr'],
  ['ger', 'de'],
  ['iw', 'he'],
  ['de_DE.UTF-8', 'de-DE'],
  ['sr_RS@latin', 'sr-Latn-RS'],
  ['zh-CHT', 'zh-Hant'],
  ['english', undefined],
  ['und', undefined],
  ['en-', undefined],
  ['', undefined],
])('%j is spelled %s', (tag, canonical) => {
  expect(canonicalLanguage(tag)).toBe(canonical);
});

test.each([
  ['en', 'en-GB', true],
  ['pt-BR', 'pt', true],
  ['zh-Hant', 'zh-TW', true],
  ['no', 'nb-NO', true],
  ['pt-BR', 'pt-PT', false],
  ['sr-Latn', 'sr-Cyrl', false],
  ['sr-Latn', 'sr', false],
  ['zh-TW', 'zh', false],
  ['hr', 'sr', false],
])('%s takes %s: %s', (wanted, found, takes) => {
  expect(takesLanguage(wanted, found)).toBe(takes);
});
