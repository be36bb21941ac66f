import type { Translation } from '../compute/jobs.js';
import { HtmlMarkup } from './html-markup.js';
import { joinedTranslation } from './joined-translation.js';
import { SourceEditor } from './source-editor.js';

/** One translation for each piece of HTML, from one call of `translate` for the texts in all of them. */
export async function translateHtml(
  fragments: string[],
  translate: (texts: string[]) => Promise<Translation[]>,
): Promise<Translation[]> {
  const parts = fragments.map((html, index) => {
    const editor = new SourceEditor(`Text ${index + 1}`, html);
    new HtmlMarkup(editor).addBlocks(html);
    return { editor, texts: editor.segments().map(({ text }) => text) };
  });
  const translations = await translate(parts.flatMap(({ texts }) => texts));
  let used = 0;
  return parts.map(({ editor, texts }) => {
    const own = translations.slice(used, (used += texts.length));
    return joinedTranslation(editor.write(own.map(({ text }) => text)), own);
  });
}
