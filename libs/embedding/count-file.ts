import { linesOf } from '../formats/lines.js';
import type { InputFile } from '../formats/units.js';
import { InputError } from '../foundation/errors.js';
import type { Supervision } from '../foundation/progress.js';
import { lookupKey } from './lookup-words.js';
import { plainBytes } from './plain-bytes.js';
import { sifWeights } from './sif.js';

/** A word and its count, with a space, tab, comma or semicolon between them, and in quotes or not. */
const ENTRY = /^"?(.{1,1000}?)"?([ \t,;])[ \t,;]{0,39}"?(\d{1,15})(?:\.0)?"?[\t,;]{0,40}$/s;
/** As in `water 1,234`: read as an entry, its first digits would pass for part of the word. */
const GROUPED_COUNT = /([ \t,;]{1,40})"?\d{1,3}(?:[ ,]\d{3}){1,4}"?$/;

/** SIF's weights for the `needed` words, from a file with a word and its count on each line. */
export async function readWeights(
  file: InputFile,
  needed: ReadonlySet<string>,
  supervision: Supervision = {},
): Promise<Map<string, number>> {
  const wanted: [string, number][] = [];
  const counts: number[] = [];
  let [number, mayBeHeader] = [0, true];
  let separator: string | undefined;
  for await (const lines of linesOf(await plainBytes(file, 'Reading word counts', supervision))) {
    for (const line of lines.map((text) => text.trim())) {
      number++;
      if (!/[^\s,;]/.test(line)) continue;
      const [, word, gap, count] = ENTRY.exec(line) ?? [];
      if (word !== undefined && !hasGroupedCount(line, separator)) {
        separator ??= gap;
        const key = lookupKey(word);
        counts.push(Number(count));
        if (needed.has(key)) wanted.push([key, Number(count)]);
      } else if (!mayBeHeader || /\d/.test(line)) {
        throw new InputError(
          `${file.name}, line ${number}: expected a word and then its count in plain digits, as in "water 1520". ` +
            'Correct the line, or leave --counts out to count the general text.',
        );
      }
      mayBeHeader = false;
    }
  }
  return sifWeights(wanted, counts);
}

/** `1,000 523` has none where a space parts the file's other words from their counts: its word is a number. */
function hasGroupedCount(line: string, separator = ''): boolean {
  return GROUPED_COUNT.exec(line)?.[1]!.includes(separator) ?? false;
}
