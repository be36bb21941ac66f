import type { ImportFile } from '../../libs/contracts/corpora.js';
import { isTermRole, type Role } from '../../libs/contracts/roles.js';
import { formatNamed, formatOfName } from '../../libs/formats/catalogue.js';
import type { InputFile } from '../../libs/formats/units.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import type { Uploads } from '../../libs/platform/uploads.js';
import { textHash } from '../../libs/store/hashes.js';

/** Files with two languages go first, so that those which name none can follow them. */
const READING_ORDER: readonly Role[] = [
  'pairs',
  'test',
  'corrections',
  'general',
  'general-test',
  'glossary',
  'target-text',
  'pool',
  'do-not-translate',
];

/** The files in groups of one role and the same options. */
export function readTogether(files: readonly ImportFile[]): Iterable<ImportFile[]> {
  const groups = new Map<string, ImportFile[]>();
  for (const file of files.toSorted(
    (a, b) => READING_ORDER.indexOf(a.role) - READING_ORDER.indexOf(b.role),
  )) {
    const key = readingOf(file);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(file);
  }
  return groups.values();
}

function readingOf({ role, format, encoding, delimiter, columns, sheet, unwrap }: ImportFile): string {
  return JSON.stringify([role, format, encoding, delimiter, columns, sheet, unwrap]);
}

/** `place` is a file's name, perhaps with a path or a sheet after it, or the names of line-aligned files. */
export function corpusOf(place: string, files: readonly ImportFile[]): { name: string; digest: string } {
  const sides = place.split(' + ').flatMap((side) => files.find(({ name }) => name === side) ?? []);
  const isAligned = sides.map(({ name }) => name).join(' + ') === place;
  const longest = (first: ImportFile, second: ImportFile) =>
    second.name.length > first.name.length ? second : first;
  const owners = isAligned ? sides : [files.filter(({ name }) => place.startsWith(name)).reduce(longest)];
  return {
    name: owners.map(({ name }) => name).join(' + '),
    digest: textHash(owners.map((file) => file.upload.digest + readingOf(file)).join()),
  };
}

/** As pairs, a termbase would teach its forbidden terms along with the others. */
export function isMisplacedTermbase(name: string, { role, format }: ImportFile): boolean {
  return (
    !isTermRole(role) && (format === undefined ? formatOfName(name) : formatNamed(format))?.name === 'tbx'
  );
}

/** Files that report how far they have been read. A reader may go over one twice, or start at its end. */
export function watched(
  files: readonly ImportFile[],
  uploads: Uploads,
  { signal, onProgress }: Required<Supervision>,
): Map<ImportFile, InputFile> {
  const total = files.reduce((sum, { upload }) => sum + upload.bytes, 0);
  let done = 0;
  const watch = (input: InputFile): InputFile => {
    let counted = 0;
    async function* read(range?: { start: number; end: number }): AsyncIterable<Uint8Array> {
      let passed = range ? counted : 0;
      for await (const chunk of input.read(range)) {
        signal.throwIfAborted();
        passed = Math.min(passed + chunk.length, input.size!);
        done += Math.max(0, passed - counted);
        counted = Math.max(counted, passed);
        onProgress({ stage: 'Reading', done, total, unit: 'bytes' });
        yield chunk;
      }
    }
    return { ...input, read };
  };
  return new Map(files.map((file) => [file, watch(uploads.open(file.upload, file.name))]));
}
