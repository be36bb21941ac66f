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
  /** The file with one translation for each segment, and nothing else changed. */
  write(translations: readonly string[]): AsyncIterable<Uint8Array>;
}

export type DocumentOpener = (file: InputFile, options: DocumentOptions) => Promise<Document>;
