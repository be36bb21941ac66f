import { escapeText, hexCode, UNWRITABLE } from '../xml/escape.js';

/** Office Open XML spells any UTF-16 unit as in `_x000D_`, and the underscore of such a look-alike as `_x005F_`. */
const SPELT = /_x([\da-fA-F]{4})_/g;
const NEEDS_SPELLING = new RegExp(`_(?=x[\\da-fA-F]{4})|${UNWRITABLE.source}`, 'gu');

export function readCellText(text: string): string {
  return text.includes('_x')
    ? text.replace(SPELT, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;
}

export function writeCellText(text: string): string {
  return escapeText(text.replace(NEEDS_SPELLING, (found) => `_x${hexCode(found)}_`));
}
