import { InputError } from '../foundation/errors.js';

/** Far above any published vectors. */
const MAX_WIDTH = 10_000;
/** Enough for a header and one row of the greatest width. */
export const OPENING_BYTES = 2 ** 18;
/** Of a first row, enough to tell numbers in text from numbers in binary. */
const SAMPLE_BYTES = 1024;

const SAVE_AS_WORD2VEC = ".save_word2vec_format('vectors.bin', binary=True)";
const GENSIM =
  `is a Python pickle, such as gensim's save() writes, and opening one can run any code. If you trust it, convert it ` +
  `in Python: m = gensim.utils.SaveLoad.load(FILE); getattr(m, 'wv', m)${SAVE_AS_WORD2VEC}`;

/** Files that are taken for vector files, by their first bytes in hex. */
const OTHER_FILES: [start: RegExp, refusal: string][] = [
  [/^800[2-5]/, GENSIM],
  [/^934e554d5059/, `is a NumPy array, which has no words. The gensim model beside it ${GENSIM}`],
  [/^504b0304/, 'is a zip archive. Unpack it, and give the vector file inside'],
  [
    /^ba164f2f/,
    'is a whole fastText model. Give its .vec file, or convert it in Python: ' +
      `gensim.models.fasttext.load_facebook_vectors(FILE)${SAVE_AS_WORD2VEC}`,
  ],
  [/^(?:fffe|feff)/, 'is in UTF-16. Save it as UTF-8'],
];

export interface VectorLayout {
  isBinary: boolean;
  width: number;
  /** As the header gives it. GloVe's files have none. */
  rows?: number;
  /** The bytes and the lines before the first row. */
  start: number;
  headerLines: number;
}

/** Tells the format from the file's first `OPENING_BYTES`: names such as `.bin` and `.vec` are used for several. */
export function layoutOf(opening: Buffer, name: string): VectorLayout {
  const hex = opening.toString('hex', 0, 8);
  const refusal = OTHER_FILES.find(([start]) => start.test(hex))?.[1];
  if (refusal) throw new InputError(`${name} ${refusal}.`);

  const text = opening.toString('latin1');
  if (text.includes('\r') && !text.includes('\n') && isText(opening)) {
    throw new InputError(`${name} ends its lines with CR alone. Save it with LF or CRLF line ends.`);
  }
  const [lead = ''] = /^(?:\xEF\xBB\xBF)?[ \t\r\n]*/.exec(text)!;
  const header = /^(\d{1,10})[ \t]+(\d{1,10})[ \t\r]*(?:\n|$)/.exec(text.slice(lead.length));
  const start = lead.length + (header?.[0].length ?? 0);
  const numbers = countNumbers(text.slice(start).split('\n', 1)[0]!);
  const width = header ? Number(header[2]) : numbers;
  if (width < 2 || width > MAX_WIDTH) {
    throw new InputError(
      `${name} ${opening.length === 0 ? 'is empty' : 'does not start as word vectors do'}. Expected word2vec text ` +
        `or binary, GloVe or fastText .vec: on each line a word and 2 to ${MAX_WIDTH} numbers, with spaces between.`,
    );
  }
  const sample = opening.subarray(start, start + SAMPLE_BYTES);
  return {
    isBinary: header !== null && numbers !== width && !isText(sample),
    width,
    rows: header ? Number(header[1]) : undefined,
    start,
    headerLines: text.slice(0, start).split('\n').length - 1,
  };
}

/** A line's word and numbers. Only ASCII spaces part them: fastText has words with a no-break space inside. */
export function fieldsOf(line: string): string[] {
  return line.match(/[^ \t\r]+/g) ?? [];
}

/** At the end of a row, after its word. */
function countNumbers(line: string): number {
  const fields = fieldsOf(line).slice(1);
  return fields.length - 1 - fields.findLastIndex((field) => !Number.isFinite(Number(field)));
}

function isText(bytes: Buffer): boolean {
  // Streaming holds back a character that the end of the sample has cut.
  return !/[^\P{Cc}\t\r\n]|\uFFFD/u.test(new TextDecoder().decode(bytes, { stream: true }));
}
