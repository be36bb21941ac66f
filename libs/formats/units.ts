import type { TermStatus } from '../foundation/terms.js';
import type { Codes } from './markers.js';

/** A file that can be read more than once, and in parts. */
export interface InputFile {
  /** What errors call it. Its ending names the format. */
  name: string;
  /** In bytes; unknown for what comes out of a gzip file. */
  size?: number;
  /** `end` is exclusive. */
  read(range?: { start: number; end: number }): AsyncIterable<Uint8Array>;
}

/** Why a reader passes over a unit, or one of its translations. */
export interface Skip {
  reason: 'malformed' | 'unfinished' | 'notTranslatable' | 'pluralForm' | 'otherLanguages' | 'tooLong';
  /** The cause, in words for the user. */
  detail: string;
}

/** One language's text in a unit. */
export interface Variant {
  /** As the file spells it; absent where the file does not say. */
  language?: string;
  /** With a marker for each inline code. */
  text: string;
  codes?: Codes;
  /** In place of the unit's, where its translations were changed at different times. */
  changedAt?: string;
  /** In a glossary. Elsewhere only `forbidden` counts, and such a translation gives no row. */
  status?: TermStatus;
  skip?: Skip;
}

/** What a file holds for one segment or concept. Where no language is given, the first variant is the source. */
export interface Unit {
  /** Counted from 1; a spreadsheet's row. */
  line: number;
  id?: string;
  variants: Variant[];
  /** When it was last changed, in ISO 8601 and UTC. */
  changedAt?: string;
  note?: string;
  skip?: Skip;
}

/** A segment in one direction. In a file of one language, the other side is empty. */
export interface Row {
  source: string;
  target: string;
  sourceCodes?: Codes;
  targetCodes?: Codes;
  id?: string;
  changedAt?: string;
  note?: string;
  /** Of the target, in a glossary. */
  status?: TermStatus;
  /** For a writer: the target is a machine's, and waits to be post-edited. */
  isDraft?: boolean;
}

/** A row, and where it was found. */
export interface FoundRow extends Row {
  /** With its path inside an archive. */
  file: string;
  line: number;
  /** The direction's languages, in canonical spelling; absent where neither the user nor the file gives them. */
  from?: string;
  to?: string;
  skip?: Skip;
}

/** What a file is read for: pairs, the text of one side, term pairs, or a list of names with no translations. */
export type Shape = 'pairs' | 'source' | 'target' | 'terms' | 'names';

export interface ReadOptions {
  shape: Shape;
  from?: string;
  /** Absent for the file's only target language. */
  to?: readonly string[] | 'all';
  /** In place of the one that the name's ending gives. */
  format?: string;
  /** In place of the one that the file declares, or UTF-8. */
  encoding?: string;
  delimiter?: string;
  /** A table's source column, then its target columns: by header, letter or number from 1. */
  columns?: readonly string[];
  sheet?: string;
  /** In plain text, only a blank line ends a paragraph. */
  unwrap?: boolean;
}

/** Gives units in batches, since a promise for each would cost more than reading it. */
export type Reader = (file: InputFile, options: ReadOptions) => AsyncIterable<Unit[]>;

export type Writer = (
  rows: AsyncIterable<readonly Row[]>,
  options: { from: string; to: string; shape: Shape },
) => AsyncIterable<string | Uint8Array>;
