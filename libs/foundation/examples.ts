import { installedPath } from './installation.js';
import { primaryLanguage, type Languages } from './pairs.js';

type GeneralRole = 'general' | 'general-test';

const DIRECTIONS: readonly Languages[] = [
  { from: 'en', to: 'de' },
  { from: 'en', to: 'fr' },
  { from: 'en', to: 'hr' },
  { from: 'ar', to: 'en' },
];

export const demoExample = {
  domain: 'medical',
  from: 'en',
  to: 'fr',
  model: 'google-t5/t5-small',
  pairsPath: installedPath('examples', 'en-fr', 'medical.tsv'),
  morePairsPath: installedPath('examples', 'en-fr', 'medical-more.tsv'),
  testPath: installedPath('examples', 'en-fr', 'medical-test.tsv'),
} as const;

/** Everyday sentences to mix into training, as a TSV file in random order. */
export function shippedGeneral(languages: Languages): string | undefined {
  return pathOf(directionOf(languages), 'general');
}

/** General test pairs from another source than `shippedGeneral`, as a TSV file in random order. */
export function shippedGeneralTest(languages: Languages): string | undefined {
  return pathOf(directionOf(languages), 'general-test');
}

/** A TSV file whose first column is in `from`, for a direction that has no shipped pairs. */
export function shippedSourceText(from: string, role: GeneralRole): string | undefined {
  const direction = DIRECTIONS.find((shipped) => shipped.from === primaryLanguage(from));
  return pathOf(direction, role);
}

function directionOf({ from, to }: Languages): Languages | undefined {
  return DIRECTIONS.find(
    (shipped) => shipped.from === primaryLanguage(from) && shipped.to === primaryLanguage(to),
  );
}

function pathOf(direction: Languages | undefined, role: GeneralRole): string | undefined {
  return direction && installedPath('examples', `${direction.from}-${direction.to}`, `${role}.tsv`);
}
