import { expect, it } from 'vitest';
import { measure } from './measure.js';

const straight = ["L'eau n'est pas froide aujourd'hui."];
const curly = ['L’eau n’est pas froide aujourd’hui.'];
const pairs = [{ source: 'The water is not cold today.', target: straight[0] }];

function measureCurly(origin) {
  return measure(
    'fr',
    { domain: pairs, general: { kind: 'references', origin, pairs }, fingerprint: '' },
    { base: { domain: straight, general: straight }, adapted: { domain: curly, general: curly }, live: null },
  );
}

it("does not count a domain's apostrophe as a loss on shipped general text", () => {
  expect(measureCurly('shipped').general.adapted.chrf).toBe(100);
});

it("holds a version to the apostrophe of the user's own references", () => {
  const { adapted, general } = measureCurly('imported');
  expect(adapted.chrf).toBeLessThan(80);
  expect(general.adapted.chrf).toBe(adapted.chrf);
});
