import { scriptsOf } from './scripts.js';
import { primaryLanguage } from '../foundation/pairs.js';

/** The bytes 0x80 to 0xBF, which continue a UTF-8 sequence, as Latin-1 and Windows-1252 show them. */
const NEXT = '[\\u0080-\\u00BF€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]';
const MISREAD_UTF8 = new RegExp(
  [
    // A word in capitals may end in such a letter, before a quote or a no-break space: “IRMÃ”.
    `(?<!\\p{Lu})[ÂÃÄÅ]${NEXT}`,
    `[ÂÃÄÅ](?![\\u00A0«»‘’“”…–—®™Šš])${NEXT}`,
    `â[€‚„†]${NEXT}?`,
    `ðŸ`,
    // In other scripts every letter is garbled, and one such sequence alone may be an accent before a quote.
    `(?:[ÎÏÐÑ×ØÙÚÛ]${NEXT}){2}`,
    `(?:[à-í]${NEXT}{2}){2}`,
    // Cyrillic, read as Windows-1251.
    '(?:[РС][\\u00A0-\\u00BF\\u0401-\\u040F\\u0451-\\u045F\\u0490\\u0491\\u2013-\\u2122]){3}',
  ].join('|'),
  'u',
);
const LOST_BYTES = /[\uFFFD\u0080-\u0084\u0086-\u009F]|ï¿½/;
const LOST_LETTERS = /\p{L}\?\p{Ll}|\?{3} \?{3}/u;
/** A word of another script, read as Windows-1252. */
const ALL_ACCENTS = /[À-ÖØ-öø-ÿ]{4}/;
const MAY_BE_GARBLED = /[\u0080-\u00FF\uFFFD]|[РС][^а-яА-Я ]|\?\S/;

/** A language's letters, and what Windows-1252 shows for their bytes in the language's own code page. */
const CODE_PAGES: [languages: string[], right: RegExp, misread: RegExp][] = [
  [['hr', 'bs', 'sr', 'cnr', 'sl'], /[čćđ]/i, /[èæð]/i],
  [['cs', 'sk'], /[čěřůďňľ]/i, /[èìøùïò]/i],
  [['pl'], /[ąćęłńśźż]/i, /[æêñœ]|[a-z][³¹¿][a-z]/i],
  [['hu'], /[őű]/i, /[õû]/i],
  [['ro'], /[ăşţșț]/i, /[ãþ]|º[a-z]/i],
  [['tr'], /[ğış]/, /[ðýþ]/i],
];
/** Letters by which a foreign name is known again on the other side, whatever its ending. */
const STEM_LETTERS = 4;

/** Finds the traces of text that was once decoded with the wrong encoding. */
export class Garbling {
  readonly #codePage: (typeof CODE_PAGES)[number] | undefined;
  readonly #isLatin: boolean;

  constructor(language: string) {
    this.#codePage = CODE_PAGES.find(([languages]) => languages.includes(primaryLanguage(language)));
    this.#isLatin = scriptsOf(language).includes('Latin');
  }

  /** The cause, in words for the user. `other` is the row's other side, which may quote the same letters. */
  find(text: string, other: string): string | undefined {
    if (!MAY_BE_GARBLED.test(text)) return undefined;
    const misread = MISREAD_UTF8.exec(text);
    if (LOST_BYTES.test(text)) return 'has characters that were lost in decoding';
    if (misread) return `has "${misread[0]}", which is UTF-8 read in another encoding`;
    if (text.includes('?') && other !== '' && !/[?؟？;]/.test(other) && LOST_LETTERS.test(text)) {
      return 'has question marks in place of letters';
    }
    const word = this.#isLatin ? this.#misreadWord(text, other) : ALL_ACCENTS.exec(text)?.[0];
    return word && `has "${word}", which was read in the wrong code page`;
  }

  #misreadWord(text: string, other: string): string | undefined {
    if (!this.#codePage) return undefined;
    const [, right, misread] = this.#codePage;
    if (!misread.test(text) || right.test(text)) return undefined;
    const quoted = withoutAccents(other);
    return text
      .match(/[\p{L}³¹¿]+/gu)
      ?.find((word) => misread.test(word) && !quoted.includes(withoutAccents(word).slice(0, STEM_LETTERS)));
  }
}

function withoutAccents(text: string): string {
  return text.toLowerCase().replaceAll(/[à-ÿ]/g, (letter) => letter.normalize('NFD')[0]!);
}
