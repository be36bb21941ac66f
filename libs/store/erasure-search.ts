import { splitAtMarkers, type Codes } from '../formats/markers.js';
import type { Row } from '../formats/units.js';
import { InputError } from '../foundation/errors.js';
import { withoutTags } from '../text/inline-codes.js';
import { visibleText } from '../text/keys.js';

/** Finds a text literally, whatever its case, spacing and Unicode composition, and across inline tags. */
export class TextSearch {
  readonly #pattern: RegExp;

  constructor(text: string) {
    const wanted = fold(text);
    if (!/^.{2}/su.test(wanted)) {
      throw new InputError(
        'The text to forget needs at least two characters: a shorter one is in nearly every row.',
      );
    }
    // A space may be missing, or stand between digits. One inside a word counts: "an n" is not "Ann".
    const source = wanted.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll(/ |(?<=\d)(?=\d)/g, ' ?');
    this.#pattern = new RegExp(source);
  }

  isIn(text: string): boolean {
    return (
      this.#pattern.test(fold(text)) ||
      (text.includes('<') && this.#pattern.test(fold(withoutTags(text, '', ''))))
    );
  }

  /** Either side, the native code behind its markers, or the row's id or note. */
  isInRow({ source, target, sourceCodes, targetCodes, id = '', note = '' }: Row): boolean {
    const native = [withCodes(source, sourceCodes), withCodes(target, targetCodes)];
    return [source, target, id, note, ...native].some((text) => text !== '' && this.isIn(text));
  }
}

function withCodes(text: string, codes: Codes | undefined): string {
  if (!codes) return '';
  return splitAtMarkers(text, codes)
    .map((piece) => (typeof piece === 'string' ? piece : codes[piece.marker]))
    .join('');
}

function fold(text: string): string {
  if (!/[^ -~]/.test(text)) return visibleText(text).toLowerCase();
  // By way of capitals, so that ß is ss, and Turkish and Greek letters have one small form each.
  const small = visibleText(text).toLowerCase().toUpperCase().toLowerCase();
  return visibleText(small.replaceAll('i\u0307', 'i').replaceAll('ς', 'σ').replaceAll(/[‘’ʼ]/g, "'"));
}
