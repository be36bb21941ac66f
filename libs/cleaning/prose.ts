import { withoutMarkers, type Codes } from '../formats/markers.js';
import { findInlineCodes } from '../text/inline-codes.js';

/** Most rows hold no code, and this tells so far sooner than the search for one. */
const MAY_HOLD_CODE = /[<{%`&$#@\\]|:\/\/|~\/|www\./;
const WIDE = /[\u3040-\u30FF\u3400-\u9FFF\uAC00-\uD7AF]/;

/** What a side says in words: its text without markers, tags, placeholders, links and code. */
export function proseOf(text: string, codes?: Codes): string {
  const plain = withoutMarkers(text, codes);
  if (!MAY_HOLD_CODE.test(plain)) return plain;
  return findInlineCodes(plain)
    .filter((piece) => typeof piece === 'string')
    .join(' ');
}

/** In Latin letters' worth: a Chinese character says about as much as three, a kana or Hangul syllable as two. */
export function weightedLength(text: string): number {
  let { length } = text;
  if (!WIDE.test(text)) return length;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 0x3400 && code <= 0x9fff) length += 2;
    else if ((code >= 0x3040 && code <= 0x30ff) || (code >= 0xac00 && code <= 0xd7af)) length += 1;
  }
  return length;
}
