import { Readable } from 'node:stream';
import { crc32, createInflateRaw } from 'node:zlib';
import yauzl from 'yauzl';
import yazl from 'yazl';
import { errorMessage, InputError } from '../foundation/errors.js';
import { holdInMemory, readStart, streamedFile } from './input-file.js';
import { MAX_ZIP_ENTRIES } from './limits.js';
import type { InputFile } from './units.js';
import {
  countUnpacked,
  damaged,
  explainZlibError,
  isWithinArchive,
  throughZlib,
  within,
} from './unpacking.js';

/** Its `name` is the archive's, a slash, and its path. */
export interface ZipEntry extends InputFile {
  /** Inside the archive, as in `word/document.xml`. */
  path: string;
}

export interface NewZipEntry {
  path: string;
  content: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
}

const [STORED, DEFLATED] = [0, 8];

/** A small archive is read once, in place of twice for each entry. */
const SMALL_ZIP_BYTES = 4 * 2 ** 20;

/** Old Office files, and new ones with a password, start with this. */
const COMPOUND_FILE = 'd0cf11e0';

/** The files in a zip archive, in its order. Each is checked against its stated size and checksum as it is read. */
export async function readZip(file: InputFile): Promise<ZipEntry[]> {
  const isHeld = file.size === undefined || file.size <= SMALL_ZIP_BYTES || isWithinArchive(file);
  const source = isHeld ? await holdInMemory(file) : file;
  await checkSignature(source);
  const { zip, entries } = await readDirectory(source);
  const unpacked = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  countUnpacked(file, source.size!, unpacked);
  return entries.flatMap((entry) => {
    const path = yauzl.getFileNameLowLevel(
      entry.generalPurposeBitFlag,
      entry.fileNameRaw,
      entry.extraFields,
      false,
    );
    if (path.endsWith('/')) return [];
    const name = `${file.name}/${path}`;
    const inner = streamedFile(name, entry.uncompressedSize, () => readEntry(source, zip, entry, name));
    return [Object.assign(within(file, inner), { path })];
  });
}

/** Reads each entry's content only when its turn comes. The same entries always give the same bytes. */
export async function* writeZip(entries: Iterable<NewZipEntry>): AsyncIterable<Uint8Array> {
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  let current: Readable | undefined;
  zip.on('error', (error: Error) => output.destroy(error));
  const options = { mtime: new Date(1980, 0, 1), forceDosTimestamp: true };
  for (const { path, content } of entries) {
    zip.addReadStreamLazy(path, options, (start) => {
      current = Readable.from(content, { objectMode: false }).on('error', (error) => output.destroy(error));
      start(null, current);
    });
  }
  zip.end();
  try {
    yield* output;
  } finally {
    current?.destroy();
  }
}

async function checkSignature(file: InputFile): Promise<void> {
  const start = await readStart(file, 4);
  if (start.toString('latin1', 0, 2) === 'PK') return;
  throw new InputError(
    start.toString('hex') === COMPOUND_FILE
      ? `${file.name} has a password, or is in an old Office format. Save it as .xlsx or .docx, with no password.`
      : `${file.name} is not the zip archive that its format needs. Check its ending, or name its format with --format.`,
  );
}

class FileRanges extends yauzl.RandomAccessReader {
  constructor(private readonly file: InputFile) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(this.file.read({ start, end }), { objectMode: false });
  }
}

async function readDirectory(file: InputFile): Promise<{ zip: yauzl.ZipFile; entries: yauzl.Entry[] }> {
  try {
    const options = { autoClose: false, decodeStrings: false };
    const zip = await yauzl.fromRandomAccessReaderPromise(new FileRanges(file), file.size!, options);
    if (zip.entryCount > MAX_ZIP_ENTRIES) {
      throw new InputError(
        `${file.name} holds ${zip.entryCount} files, and the limit is ${MAX_ZIP_ENTRIES}. Split the archive.`,
      );
    }
    const entries: yauzl.Entry[] = [];
    for await (const entry of zip.eachEntry()) entries.push(entry);
    return { zip, entries };
  } catch (error) {
    throw blameArchive(error, file.name);
  }
}

async function* readEntry(
  source: InputFile,
  zip: yauzl.ZipFile,
  entry: yauzl.Entry,
  name: string,
): AsyncIterable<Uint8Array> {
  if (entry.isEncrypted()) throw new InputError(`${name} has a password. Unpack the archive first.`);
  if (entry.compressionMethod !== STORED && entry.compressionMethod !== DEFLATED)
    throw new InputError(`${name} is packed by another method than Deflate. Unpack the archive first.`);
  const header = await zip.readLocalFileHeaderPromise(entry, { minimal: true }).catch((error: unknown) => {
    throw blameArchive(error, name);
  });
  const packed = source.read({
    start: header.fileDataStart,
    end: header.fileDataStart + entry.compressedSize,
  });
  const bytes =
    entry.compressionMethod === STORED
      ? packed
      : throughZlib(packed, createInflateRaw({ chunkSize: 64 * 1024 }));
  let [size, checksum] = [0, 0];
  try {
    for await (const chunk of bytes) {
      size += chunk.length;
      if (size > entry.uncompressedSize) throw damaged(name, 'it is longer than the archive says');
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } catch (error) {
    throw explainZlibError(error, name);
  }
  if (checksum !== entry.crc32) throw damaged(name, 'its checksum is wrong');
}

/** A failing disk is not the archive's fault. */
function blameArchive(error: unknown, name: string): unknown {
  const isOurs = error instanceof InputError || (error instanceof Error && 'syscall' in error);
  return isOurs ? error : damaged(name, errorMessage(error).split('. ', 1)[0]!);
}
