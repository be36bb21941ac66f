/** A vocabulary's pieces as text, for steering a search by spelling. A word's first piece starts with a space. */
export class Lexicon {
  readonly #ids = new Map<string, number>();
  /** Pieces in lower case, by their first three characters. */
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
    return score(word) > score(word.charAt(0).toUpperCase() + word.slice(1));
  };

  /** The tokens, in any case, that spell a beginning of `text`, or all of it and up to `spare` more letters. */
  spelling(text: string, spare: number): number[] {
    const index = (this.#byStart ??= this.#index());
    const tokens: number[] = [];
    for (let length = 1; length <= Math.min(3, text.length); length++) {
      for (const [piece, token] of index.get(text.slice(0, length)) ?? []) {
        if (text.startsWith(piece) || (piece.startsWith(text) && piece.length <= text.length + spare))
          tokens.push(token);
      }
    }
    return tokens;
  }

  #index(): Map<string, [string, number][]> {
    const index = new Map<string, [string, number][]>();
    for (const [piece, token] of this.#ids) {
      const lower = piece.toLowerCase();
      const list = index.get(lower.slice(0, 3)) ?? [];
      list.push([lower, token]);
      index.set(lower.slice(0, 3), list);
    }
    return index;
  }
}
