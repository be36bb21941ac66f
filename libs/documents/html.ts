import { readStart } from '../formats/input-file.js';
import type { InputFile } from '../formats/units.js';
import { HtmlMarkup } from './html-markup.js';
import { checkPieceCount } from './limits.js';
import { openMarkup, type MarkedOpener } from './marked-document.js';

/** The standard asks for the declaration in the first 1,024, but browsers look further. */
const DECLARATION_BYTES = 16_384;

const COMMENT = /<!--[^]*?(?:-->|$)/g;
const DECLARATION = /(?:<meta\s[^<>]*?\bcharset|^<\?xml\s[^<>]*?\bencoding)\s*=\s*["']?\s*([\w.:-]+)/i;

export const openHtml: MarkedOpener = async (file, { from, to, encoding }) =>
  openMarkup(file, encoding ?? (await declaredCharset(file)), (editor) => {
    checkPieceCount(file.name, editor.source, 'html');
    new HtmlMarkup(editor, from && to ? { from, to } : undefined).addBlocks(editor.source);
  });

async function declaredCharset(file: InputFile): Promise<string | undefined> {
  const declared = DECLARATION.exec(
    (await readStart(file, DECLARATION_BYTES)).toString('latin1').replaceAll(COMMENT, ''),
  )?.[1];
  // A declaration that reads as ASCII is not in UTF-16, whatever it says.
  return declared && /^(?:utf-?16|unicode$)/i.test(declared) ? undefined : declared;
}
