import { buffer } from 'node:stream/consumers';
import type { DocumentOptions } from '../../libs/documents/document.js';
import { openDocument } from '../../libs/documents/open.js';
import { memoryFile } from '../../libs/formats/input-file.js';
import type { Random } from '../../libs/foundation/random.js';

type Content = string | Uint8Array;

const MARKER = /(<\/?\d+\/?>)/;

export function open(name: string, content: Content, options: Partial<DocumentOptions> = {}) {
  return openDocument(memoryFile(name, content), { from: 'en', to: 'de', ...options });
}

export async function textsOf(name: string, content: Content, options?: Partial<DocumentOptions>) {
  return (await open(name, content, options)).segments.map(({ text }) => text);
}

export async function rewrite(
  name: string,
  content: Content,
  translate: (text: string) => string = (text) => text.toUpperCase(),
  options?: Partial<DocumentOptions>,
): Promise<Buffer> {
  const document = await open(name, content, options);
  return buffer(document.write(document.segments.map(({ text }) => translate(text))));
}

/** The worst that the text pipeline may do: other words, and the children of each pair in another order. */
export function scramble(text: string, random: Random, words: () => string): string {
  const levels: string[][] = [[]];
  const close = () => {
    const level = levels.pop()!;
    return Array.from(level.slice(), () => level.splice(random.below(level.length), 1)[0]).join('');
  };
  for (const piece of text.split(MARKER).filter(Boolean)) {
    if (/^<\d+>$/.test(piece)) levels.push([]);
    else if (/^<\/\d+>$/.test(piece)) {
      const inside = close();
      levels.at(-1)!.push(piece.replace('/', '') + inside + piece);
    } else levels.at(-1)!.push(MARKER.test(piece) ? piece : words());
  }
  return close();
}
