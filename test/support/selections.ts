import fc from 'fast-check';
import type { Vectors } from '../../libs/embedding/vectors.js';
import type { Selection } from '../../libs/sampling/selection.js';
import { splitKey } from '../../libs/text/keys.js';
import { matchWords, similarity } from '../../libs/text/matching.js';

/** A word for each whole number, in letters alone, since texts that differ only in digits are near-copies. */
export function wordNumber(number: number): string {
  const letters = String(Math.abs(number)).replaceAll(/\d/g, (digit) => 'abcdefghij'[Number(digit)]!);
  return (number < 0 ? 'm' : 'w') + letters;
}

export function isNearCopy(a: string, b: string): boolean {
  return splitKey(a) === splitKey(b) || similarity(matchWords(a), matchWords(b)) >= 0.9;
}

export function selectionOf(parts: Partial<Selection>): Selection {
  const budget = { unit: 'words', amount: 1000 } as const;
  return { strategy: 'default', seed: 1, budget, pool: [], known: [], heldOut: [], general: [], ...parts };
}

export function vectorsOf(rows: readonly (readonly number[])[]): Vectors {
  return { width: rows[0]?.length ?? 1, data: new Float32Array(rows.flat()) };
}

/** Small selections over few words, in which copies, near-copies and texts without words are common. */
export function anySelection(): fc.Arbitrary<Selection> {
  const sentence = fc.array(fc.nat(12).map(wordNumber), { maxLength: 14, size: 'max' });
  return fc.array(sentence, { minLength: 1, maxLength: 25, size: 'max' }).chain((sentences) => {
    const text = fc
      .tuple(fc.constantFrom(...sentences), fc.constantFrom('', ' !', ' <1/>', ' now', ' e-mail'))
      .map(([words, end]) => words.join(' ') + end);
    const few = fc.array(text, { maxLength: 4 });
    return fc.record({
      strategy: fc.constant('default' as const),
      seed: fc.nat(),
      budget: fc.oneof(
        fc.record({ unit: fc.constant('words' as const), amount: fc.nat(150) }),
        fc.record({ unit: fc.constant('segments' as const), amount: fc.nat(15) }),
      ),
      pool: fc.array(text, { maxLength: 30, size: 'max' }),
      known: few,
      heldOut: few,
      general: few,
    });
  });
}
