import type { InputFile } from '../formats/units.js';

export interface DocumentSegment {
  /** With a marker for each inline code, as `libs/formats/markers.ts` describes. */
  text: string;
  /** Counted from 1; a paragraph's number where the format has no lines. */
  line: number;
}

export interface DocumentOptions {
  from: string;
  to: string;
  /** In place of the one that the file declares, or UTF-8. */
  encoding?: string;
  /** In plain text, only a blank line ends a paragraph. */
  unwrap?: boolean;
}

/** A file with its translatable text picked out. */
export interface Document {
  segments: DocumentSegment[];
  /** Units with a fault, which are copied as they are. */
  skipped?: { line: number; fault: string }[];
  /** The file with one translation for each segment, and nothing else changed. */
  write(translations: readonly string[]): AsyncIterable<Uint8Array>;
  /** Of what `write` has given; absent for a file that is not text. */
  writtenEncoding?: () => string;
}

export type DocumentOpener = (file: InputFile, options: DocumentOptions) => Promise<Document>;
