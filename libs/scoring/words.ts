// Published scores come from Python, whose white space differs from JavaScript's `\s`:
// it includes U+001C to U+001F and U+0085, and leaves out U+FEFF.
const SPACES = String.raw`\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000`;
const SPACE = new RegExp(`[${SPACES}]`);
const WORD = new RegExp(`[^${SPACES}]+`, 'g');

export function splitWords(text: string): string[] {
  return text.match(WORD) ?? [];
}

export function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && SPACE.test(text[end - 1]!)) end--;
  return text.slice(0, end);
}

export function trimStart(text: string): string {
  const start = text.search(WORD);
  return start < 0 ? '' : text.slice(start);
}

/** The code points of `words`, end to end. */
export function codePoints(words: readonly string[]): number[] {
  const points: number[] = [];
  for (const word of words) {
    for (let index = 0; index < word.length; index++) {
      const point = word.codePointAt(index)!;
      points.push(point);
      if (point > 0xffff) index++;
    }
  }
  return points;
}

/** Numbers the words of one segment's texts, so that equal words get equal numbers. */
export function numberWords(texts: readonly (readonly string[])[]): number[][] {
  const numbers = new Map<string, number>();
  return texts.map((words) =>
    words.map((word) => {
      const known = numbers.get(word);
      if (known !== undefined) return known;
      numbers.set(word, numbers.size);
      return numbers.size - 1;
    }),
  );
}
