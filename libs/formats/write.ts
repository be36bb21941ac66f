import { InputError } from '../foundation/errors.js';
import { endingOf, formatNamed, formatOfName, listEndings, type Format } from './catalogue.js';
import type { Writer } from './units.js';

const PACKING = /\.(gz|zip)$/i;

/**
 * The writer for a file's name, as in `order.xlf` or `memory.tmx.gz`. `format` stands in for the ending, but a last
 * `.gz` or `.zip` still packs. Tables take an empty `from` or `to` for a language that is not known.
 */
export function writerFor(name: string, format?: string): Writer {
  const chosen = outputFormatOf(name, format);
  const packing = PACKING.exec(name)?.[1]?.toLowerCase();
  return async function* (rows, options) {
    const content = (await chosen.writer!())(rows, options);
    if (packing === 'gz') {
      yield* (await import('./unpacking.js')).gzipped(content);
    } else if (packing === 'zip') {
      yield* (await import('./zip.js')).writeZip([{ path: entryPath(name, chosen), content }]);
    } else yield* content;
  };
}

export function mediaTypeOf(name: string, format?: string): string {
  const { mediaType } = outputFormatOf(name, format);
  return (
    { gz: 'application/gzip', zip: 'application/zip' }[PACKING.exec(name)?.[1]?.toLowerCase() ?? ''] ??
    mediaType
  );
}

export function outputFormatOf(name: string, format?: string): Format {
  const chosen = format === undefined ? formatOfName(name.replace(PACKING, '')) : formatNamed(format);
  if (chosen?.writer) return chosen;
  throw new InputError(
    `Cannot write ${name}: ${chosen ? `${chosen.name} is only read` : 'its ending names no format'}. ` +
      `Give a name that ends in one of ${listEndings('writer')}, perhaps with .gz or .zip after it.`,
  );
}

function entryPath(name: string, { endings }: Format): string {
  const inner = name
    .replace(PACKING, '')
    .split(/[/\\:]/)
    .at(-1)!;
  return endings.includes(endingOf(inner)) ? inner : `${inner}.${endings[0]}`;
}
