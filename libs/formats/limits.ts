/** Of one file as it is given, packed or not. */
export const MAX_FILE_BYTES = 8 * 2 ** 30;

/** Of all that comes out of one gzip or zip file, XLSX and DOCX included. */
export const MAX_UNPACKED_BYTES = 32 * 2 ** 30;

/** Real memories pack to a tenth or a twentieth; only a file made of repeats comes near this. */
export const MAX_UNPACK_RATIO = 250;

/** Up to this size, a file may unpack at any ratio. */
export const FREE_UNPACKED_BYTES = 64 * 2 ** 20;

/** Of what must be held whole: a pipe, a zip inside an archive, a workbook's shared texts. */
export const MAX_HELD_BYTES = 512 * 2 ** 20;

export const MAX_ZIP_ENTRIES = 20_000;

/** Archives inside archives. */
export const MAX_ARCHIVE_DEPTH = 3;

/** Elements inside elements. */
export const MAX_NESTING = 256;

/** In UTF-16 units. A longer segment is one skipped unit. */
export const MAX_SEGMENT_LENGTH = 50_000;

/** In UTF-16 units, of one line, row or XML token. Past this the file is refused, since its end may never come. */
export const MAX_RECORD_LENGTH = 32 * 2 ** 20;

export const MAX_COLUMNS = 1024;

/** Different language tags in one file. */
export const MAX_LANGUAGES = 1000;

/** A limit in bytes, as messages and the manual give it. */
export function describeLimit(bytes: number): string {
  return bytes >= 2 ** 30 ? `${bytes / 2 ** 30} GB` : `${bytes / 2 ** 20} MB`;
}
