/** Whether a vocabulary has this code point, and leaves it as it is. */
export type Alphabet = (character: string) => boolean;

/** Characters that only steer layout: soft hyphen, zero-width spaces, direction marks. */
const INVISIBLE = /[\u00AD\u200B\u2060\uFEFF\p{Bidi_Control}]/gu;

/** Typographic forms that occur inside ordinary words and sentences. */
const PLAIN_FORMS = table({
  "'": 'ʼ‘’‚',
  '"': '“”„‟',
  '-': '\u2010\u2011',
  ff: 'ﬀ',
  fi: 'ﬁ',
  fl: 'ﬂ',
  ffi: 'ﬃ',
  ffl: 'ﬄ',
});

/** As in `naïve`; a capitalised word is more likely a name. */
const DIAERESIS = /[ëï](?<=(?<!\p{L})[a-z]{1,20}.)/gu;

/** Nearest forms that Unicode's decompositions do not give. */
const NEAREST_FORMS = table({
  oe: 'œ',
  Oe: 'Œ',
  ae: 'æ',
  Ae: 'Æ',
  o: 'ø',
  O: 'Ø',
  l: 'ł',
  L: 'Ł',
  d: 'đ',
  D: 'Đ',
  i: 'ı',
  ss: 'ß',
  x: '×',
  '-': '−‒–—',
  '/': '⁄',
  "'": '‹›',
  '"': '«»',
});
const GERMAN_FORMS = table({ Ae: 'Ä', Oe: 'Ö', Ue: 'Ü', ae: 'ä', oe: 'ö', ue: 'ü' });

export function spells(alphabet: Alphabet, text: string): boolean {
  for (const character of text) if (!alphabet(character)) return false;
  return true;
}

/** Normalises in linear time: sorting a run of combining marks is quadratic, so long runs are broken up. */
export function normalise(text: string, form: 'NFC' | 'NFKC'): string {
  return text.replaceAll(/[\p{M}\uFF9E\uFF9F]{30}/gu, '$&\u034F').normalize(form);
}

const ARABIC_ORNAMENT = /\u0640|[\u0610-\u061A\u064B-\u0652\u0670]/gu;
const ARABIC_PRESENTATION_FORMS = /[\uFB50-\uFDEF\uFE70-\uFEFC]+/g;

/** One spelling for text that reads alike: composed, with no invisible marks, and Arabic as it is mostly written. */
export function foldScript(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  const letters = text
    .replaceAll(INVISIBLE, '')
    .replaceAll(ARABIC_PRESENTATION_FORMS, (forms) => forms.normalize('NFKC'));
  return normalise(letters, 'NFC').replaceAll(ARABIC_ORNAMENT, '');
}

/** The model's copy of ordinary text: the same words, without typography that the vocabulary lacks. */
export function foldTypography(text: string, alphabet: Alphabet): string {
  if (spells(alphabet, text)) return text;
  const visible = normalise(text.replaceAll(INVISIBLE, ''), 'NFC').replaceAll(/[\s\u0085]/g, ' ');
  const plain = visible.replaceAll(DIAERESIS, (vowel) =>
    alphabet(vowel) ? vowel : vowel.normalize('NFD')[0]!,
  );
  return replaceUnknown(plain, alphabet, (character) => PLAIN_FORMS.get(character));
}

/** The nearest spelling in the alphabet, as `Ê` to `E` and `œ` to `oe`; undefined when there is none. */
export function nearestSpelling(text: string, alphabet: Alphabet, language?: string): string | undefined {
  const folded = replaceUnknown(
    foldTypography(text, alphabet),
    alphabet,
    (character) =>
      (language === 'de' ? GERMAN_FORMS.get(character) : undefined) ??
      NEAREST_FORMS.get(character) ??
      character.normalize('NFKD').replaceAll(/\p{M}/gu, '').replace('⁄', '/'),
  );
  return spells(alphabet, folded) ? folded : undefined;
}

const FIRST_LETTER = /\p{L}/u;

/**
 * A vocabulary may have `öffnen` and no `Ö`. A sentence that starts with such a capital is learned with the
 * small letter, and `raiseInitial` puts the capital back.
 */
export function lowerInitial(sentence: string, alphabet: Alphabet): string {
  return sentence.replace(FIRST_LETTER, (letter) =>
    !alphabet(letter) && alphabet(letter.toLowerCase()) ? letter.toLowerCase() : letter,
  );
}

export function raiseInitial(translation: string, source: string, alphabet: Alphabet): string {
  if (!/^\P{L}*\p{Lu}/u.test(source)) return translation;
  return translation.replace(FIRST_LETTER, (letter) =>
    spells(alphabet, letter.toUpperCase()) ? letter : letter.toUpperCase(),
  );
}

function replaceUnknown(
  text: string,
  alphabet: Alphabet,
  replacement: (character: string) => string | undefined,
): string {
  return text.replaceAll(/[^ -~]/gu, (one) => (alphabet(one) ? one : (replacement(one) ?? one)));
}

function table(charactersByForm: Record<string, string>): Map<string, string> {
  return new Map(
    Object.entries(charactersByForm).flatMap(([form, characters]) =>
      characters.split('').map((character) => [character, form] as const),
    ),
  );
}
