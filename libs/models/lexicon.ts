/** About one token in 8,000. */
const FUNCTIONAL_SCORE = -9;
const SHORTEST_COGNATE = 4;
const LONGEST_ENDING = 3;
const LONGEST_PIECE = 16;

/** A vocabulary's pieces as text, for steering a search by spelling. A word's first piece starts with a space. */
export class Lexicon {
  readonly #ids = new Map<string, number>();
  /** Pieces, by their first three characters. */
  #byStart: Map<string, [piece: string, token: number][]> | undefined;

  /** By token: each piece, empty for a special token, and its log probability. */
  constructor(
    private readonly pieces: readonly string[],
    private readonly scores: readonly number[],
  ) {
    for (const [token, piece] of pieces.entries()) if (piece) this.#ids.set(piece, token);
  }

  piece(token: number): string {
    return this.pieces[token] ?? '';
  }

  /** Whether a word, given in lower case, is a piece of its own and likelier so than with a capital. */
  readonly isCommon = (word: string): boolean => {
    const score = (form: string): number => this.scores[this.#ids.get(` ${form}`) ?? -1] ?? -Infinity;
    return score(word) > score(capitalised(word));
  };

  /** Whether a token is one of the short, frequent ones that articles and prepositions are made of. */
  isFunctional(token: number): boolean {
    return this.scores[token]! > FUNCTIONAL_SCORE && this.piece(token).length <= 6;
  }

  /** The places of the tokens that spell each occurrence of `text`, in any case. */
  locate(tokens: readonly number[], text: string): number[] {
    const pieces = tokens.map((token) => this.piece(token).toLowerCase());
    const owners = pieces.flatMap((piece, place) => Array.from({ length: piece.length }, () => place));
    const [spelled, wanted] = [pieces.join(''), text.toLowerCase()];
    const places = new Set<number>();
    for (let at = spelled.indexOf(wanted); at >= 0 && wanted; at = spelled.indexOf(wanted, at + 1)) {
      for (const place of owners.slice(at, at + wanted.length)) places.add(place);
    }
    return [...places];
  }

  /** The places of the tokens of each word that `others` lack, whatever its case and punctuation. */
  changed(tokens: readonly number[], others: readonly number[]): number[] {
    const left = this.#words(others).map(({ key }) => key);
    return this.#words(tokens).flatMap(({ key, places }) => {
      const at = left.indexOf(key);
      if (at >= 0) left.splice(at, 1);
      return at < 0 && key ? places : [];
    });
  }

  #words(tokens: readonly number[]): { key: string; places: number[] }[] {
    const words: { key: string; places: number[] }[] = [];
    for (const [place, token] of tokens.entries()) {
      const piece = this.piece(token);
      const key = piece.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, '');
      if (piece.startsWith(' ') || words.length === 0) words.push({ key: '', places: [] });
      words.at(-1)!.key += key;
      if (key) words.at(-1)!.places.push(place);
    }
    return words;
  }

  /** The pieces that could go on a word with part of one in `text`, as `ponent` does in `Komponente`. */
  cognates(text: string): number[] {
    const tokens = new Set<number>();
    for (const word of text.toLowerCase().match(/\p{L}{4,30}/gu) ?? []) {
      for (let start = 0; start + SHORTEST_COGNATE <= word.length; start++) {
        for (let end = start + SHORTEST_COGNATE; end <= word.length; end++) {
          const part = word.slice(start, end);
          tokens.add(this.#ids.get(part) ?? -1);
          if (start === 0) tokens.add(this.#ids.get(capitalised(part)) ?? -1);
        }
      }
    }
    tokens.delete(-1);
    return [...tokens];
  }

  /**
   * The token that `text` would be cut into first, and those that spell all of it but for another ending. Smaller
   * pieces are left out: a model has never seen a word spelled with them, and goes astray after one.
   */
  spelling(text: string): number[] {
    const stem = text.slice(0, Math.max(3, text.length - LONGEST_ENDING));
    const forms = (this.#byStart ??= this.#index()).get(text.slice(0, 3)) ?? [];
    const inflected = forms.filter(
      ([piece]) => piece.startsWith(stem) && Math.abs(piece.length - text.length) <= LONGEST_ENDING,
    );
    const first = this.#firstToken(text);
    const least = first === undefined ? 0 : this.piece(first).length;
    return [
      ...(first === undefined ? [] : [first]),
      ...inflected.flatMap(([piece, token]) => (piece.length >= least ? token : [])),
    ];
  }

  /** Of the likeliest way to cut a text into pieces. */
  #firstToken(text: string): number | undefined {
    const best = new Float64Array(text.length + 1).fill(-Infinity).fill(0, text.length); // for the text from here on
    let first: number | undefined;
    for (let start = text.length - 1; start >= 0; start--) {
      for (let end = start + 1; end <= Math.min(text.length, start + LONGEST_PIECE); end++) {
        const token = this.#ids.get(text.slice(start, end));
        if (token === undefined || this.scores[token]! + best[end]! <= best[start]!) continue;
        best[start] = this.scores[token]! + best[end]!;
        if (start === 0) first = token;
      }
    }
    return first;
  }

  #index(): Map<string, [string, number][]> {
    const index = new Map<string, [string, number][]>();
    for (const [piece, token] of this.#ids) {
      const list = index.get(piece.slice(0, 3)) ?? [];
      list.push([piece, token]);
      index.set(piece.slice(0, 3), list);
    }
    return index;
  }
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
