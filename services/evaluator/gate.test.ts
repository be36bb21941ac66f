import { expect, it } from 'vitest';
import type { Measurements } from '../../libs/contracts/versions.js';
import { judge } from './gate.js';

const scores = (chrf: number) => ({ bleu: 30, chrf, ter: 50 });
const general = (base: number, adapted: number, kind: 'references' | 'drift' = 'references') => ({
  general: { kind, origin: 'shipped' as const, segments: 300, base: scores(base), adapted: scores(adapted) },
});
/** With a standard error of 1. */
const gain = (chrf: number, p: number) => ({
  gain: { chrf, p, interval: { low: chrf - 1.96, high: chrf + 1.96 } },
});

const good: Measurements = {
  testSegments: 100,
  base: scores(60),
  adapted: scores(64),
  live: { version: 1, scores: scores(62) },
  signatures: { bleu: '', chrf: '', ter: '' },
  ...gain(4, 0.001),
  ...general(55, 55),
};

it.each<[string, Partial<Measurements>, string, string[]]>([
  ['a clear gain', {}, 'passed', ['passed', 'passed', 'passed']],
  ['p just under 0.05', gain(1.7, 0.049), 'passed', ['passed', 'passed', 'passed']],
  ['p of 0.05', gain(1.6, 0.05), 'not-yet-proven', ['not-yet-proven', 'passed', 'passed']],
  ['no gain, whatever p says', gain(0, 0.001), 'failed', ['failed', 'passed', 'passed']],
  [
    'a tie with the live version',
    { live: { version: 1, scores: scores(64) } },
    'passed',
    ['passed', 'passed', 'passed'],
  ],
  [
    'less than the live version',
    { live: { version: 1, scores: scores(64.01) } },
    'failed',
    ['passed', 'failed', 'passed'],
  ],
  ['a general loss of 1', general(55, 54), 'passed', ['passed', 'passed', 'passed']],
  ['a general loss over 1', general(55, 53.99), 'failed', ['passed', 'passed', 'failed']],
  [
    'an unproven gain and a loss',
    { ...gain(1, 0.2), ...general(55, 50) },
    'failed',
    ['not-yet-proven', 'passed', 'failed'],
  ],
  ['a little drift', general(100, 90, 'drift'), 'passed', ['passed', 'passed', 'passed']],
  ['much drift', general(100, 70, 'drift'), 'failed', ['passed', 'passed', 'failed']],
  ['nothing to compare with', { live: null, general: null }, 'passed', ['passed', 'not-made', 'not-made']],
])('judges %s', (_, changes, verdict, outcomes) => {
  const gate = judge({ ...good, ...changes });
  expect([gate.verdict, gate.checks.map(({ outcome }) => outcome)]).toEqual([verdict, outcomes]);
});

it('gives the interval of an unproven gain, and the test size that would settle it', () => {
  const gate = judge({ ...good, ...gain(1, 0.16) });
  // The textbook size for an effect of a tenth of a standard deviation, one-sided 5% and 80% power, is 619.
  expect(gate.testSegmentsNeeded).toBe(620);
  expect(gate.checks[0]!.reason).toMatch(/not yet proven: \+1\.00 chrF .*-0\.96 to \+2\.96.* 620 segments/);
});
