import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Tokenizer as NativeTokenizer } from 'tokenizers';
import { errorMessage, InputError } from '../foundation/errors.js';
import type { Languages } from '../foundation/pairs.js';
import { taskPrefix } from './directions.js';
import { Lexicon } from './lexicon.js';
import type { ModelFiles } from './model-files.js';

/** Turns text into token ids and back, for one direction of one model. Nothing is ever cut to a length. */
export interface Tokenizer {
  readonly languages: Languages;
  readonly endToken: number;
  readonly unknownToken: number;
  /** How many tokens `encodeSources` adds to every text: those that select the direction, and the end token. */
  readonly sourceOverhead: number;
  /** Whether the encoder would see this character (one code point) as it is. */
  readonly reads: (character: string) => boolean;
  /** Whether the decoder can produce this character (one code point) as it is. */
  readonly writes: (character: string) => boolean;
  /** Of the text that the encoder reads, and of the text that the decoder writes. */
  readonly lexicons: { source: Lexicon; target: Lexicon };
  /** The end token and all that stand for text: not padding, the unknown token or sentinels. */
  writableTokens(): number[];
  /** The encoder's whole input: task prefix, text and end token. */
  encodeSources(texts: readonly string[]): Promise<number[][]>;
  /** The decoder's labels: text and end token. */
  encodeTargets(texts: readonly string[]): Promise<number[][]>;
  /** Leaves out special tokens and ids past the vocabulary's end, and the unknown token unless given a mark. */
  decode(ids: readonly (readonly number[])[], unknownMark?: string): Promise<string[]>;
}

/** The parts of `tokenizer.json` that are read or changed here. */
interface TokenizerFile {
  added_tokens: { id: number; content: string }[];
  model: { unk_id: number; vocab: [piece: string, score: number][] };
}

/** SentencePiece's mark for the start of a word. */
const WORD_START = '▁';

export async function openTokenizer(files: ModelFiles, languages: Languages): Promise<Tokenizer> {
  const prefix = await taskPrefix(files, languages);
  const path = join(files.directory, 'tokenizer.json');
  try {
    const vocabulary = new Vocabulary(JSON.parse(await readFile(path, 'utf8')) as TokenizerFile);
    const { endToken, unknownToken } = vocabulary;
    const [prefixTokens = []] = await vocabulary.encode([prefix]);
    return {
      languages: { from: languages.from, to: languages.to },
      endToken,
      unknownToken,
      sourceOverhead: prefixTokens.length + 1,
      reads: (character) => vocabulary.keeps(character),
      writes: (character) => vocabulary.keeps(character),
      lexicons: { source: vocabulary.lexicon, target: vocabulary.lexicon },
      writableTokens: () => vocabulary.writableTokens(),
      encodeSources: async (texts) =>
        (await vocabulary.encode(texts)).map((ids) => prefixTokens.concat(ids, endToken)),
      encodeTargets: async (texts) => (await vocabulary.encode(texts)).map((ids) => ids.concat(endToken)),
      decode: (ids, unknownMark = '') =>
        Promise.resolve(ids.map((row) => vocabulary.decode(row, unknownMark))),
    };
  } catch (error) {
    throw new InputError(
      `Could not read ${path} as a SentencePiece unigram tokenizer: ${errorMessage(error)}. ` +
        'Get the file again, or give another --model.',
      { cause: error },
    );
  }
}

/** A SentencePiece unigram vocabulary whose special tokens no text can produce. */
class Vocabulary {
  readonly endToken: number;
  readonly unknownToken: number;
  readonly lexicon: Lexicon;
  readonly #native: NativeTokenizer;
  /** By id; empty for special tokens. */
  readonly #pieces: string[];
  readonly #alphabet: Set<string>;

  constructor(file: TokenizerFile) {
    const special = new Set(file.added_tokens.map(({ id }) => id));
    this.endToken = file.model.vocab.findIndex(([piece]) => piece === '</s>');
    if (this.endToken < 0) throw new Error('it has no </s> token');
    this.unknownToken = file.model.unk_id;
    this.#pieces = file.model.vocab.map(([piece], id) => (special.has(id) ? '' : piece));
    this.lexicon = new Lexicon(
      this.#pieces.map((piece) => piece.replace(WORD_START, ' ')),
      file.model.vocab.map(([, score]) => score),
    );

    // Special tokens are also pieces of the unigram model. No piece with a plain space in it can ever match,
    // because spaces have become word-start marks by then.
    const vocab = file.model.vocab.map((entry, id) => (special.has(id) ? [` ${entry[0]}`, entry[1]] : entry));
    this.#native = NativeTokenizer.fromString(
      JSON.stringify({
        ...file,
        model: { ...file.model, type: 'Unigram', vocab },
        added_tokens: [],
        post_processor: null,
        truncation: null,
        padding: null,
      }),
    );

    const normalizer = this.#native.getNormalizer();
    const characters = this.#pieces.filter((piece) => piece !== WORD_START && /^.$/su.test(piece));
    this.#alphabet = new Set(characters.filter((one) => (normalizer?.normalizeString(one) ?? one) === one));
    this.#alphabet.add(' ');
  }

  keeps(character: string): boolean {
    return this.#alphabet.has(character);
  }

  writableTokens(): number[] {
    return [...this.#pieces.keys()].filter((id) => this.#pieces[id] !== '' || id === this.endToken);
  }

  async encode(texts: readonly string[]): Promise<number[][]> {
    if (texts.length === 0) return [];
    const encodings = await this.#native.encodeBatch(texts.map((text) => text.trim()));
    return encodings.map((encoding) => encoding.getIds());
  }

  decode(ids: readonly number[], unknownMark: string): string {
    return ids
      .map((id) => (id === this.unknownToken ? unknownMark : (this.#pieces[id] ?? '')))
      .join('')
      .replaceAll(WORD_START, ' ')
      .trim();
  }
}
