import { expect, test } from 'vitest';
import { elide } from './elision.js';
import { originalText, type Span } from './passage.js';

const term: Span = { text: 'épidémie', role: 'atom', isTerm: true };

test.each([
  ['Le enregistrement de une carte', [], "L'enregistrement d'une carte"],
  ['le onze, le héros, prends-le aussi, de A à Z', [], 'le onze, le héros, prends-le aussi, de A à Z'],
  ['la \uFFFC de \uFFFC', [term, { text: 'eth0', role: 'atom' } as Span], "l'épidémie de eth0"],
])('%s', (skeleton, spans, expected) => {
  expect(originalText(elide({ skeleton, spans }, 'fr'))).toBe(expected);
  expect(elide({ skeleton, spans }, 'es').skeleton).toBe(skeleton);
});
