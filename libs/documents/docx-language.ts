import { primaryLanguage, type Languages } from '../foundation/pairs.js';

/** Word keeps a language for each of three groups of scripts. Any script that is not listed has `val`. */
const ATTRIBUTES = Object.entries({
  eastAsia: /^(?:Han[st]|Jpan|Kore)$/,
  bidi: /^(?:Arab|Hebr|Syrc|Thaa|Thai|Laoo|Khmr|Mymr|Deva|Beng|Guru|Gujr|Orya|Taml|Telu|Knda|Mlym|Sinh)$/,
});

/**
 * Sets a part's proofing language to the target's, where it is the document's default or names the source language.
 * Word would otherwise underline every word. `prefix` is that of WordprocessingML, with its colon.
 */
export function withProofingLanguage(xml: string, prefix: string, { from, to }: Languages): string {
  const locale = new Intl.Locale(to);
  const { script = '', region } = locale.maximize();
  // Word's dictionaries are for a language in a region.
  const tag = locale.region || !region ? to : `${to}-${region}`;
  const name = prefix + (ATTRIBUTES.find(([, scripts]) => scripts.test(script))?.[0] ?? 'val');
  const defaultsEnd = xml.indexOf(`</${prefix}docDefaults>`);

  return xml.replaceAll(/<([\w.-]{1,60}:|)lang(?:\s[^<>]*)?\/>/g, (element, own: string, offset: number) => {
    if (own !== prefix) return element;
    const attributes = new Map(
      Array.from(element.matchAll(/\s([^\s=]+)\s*=\s*["']([^"']*)["']/g), ([, key, value]) => [key!, value!]),
    );
    const isOfSource = primaryLanguage((attributes.get(name) ?? '').toLowerCase()) === primaryLanguage(from);
    if (offset > defaultsEnd && !isOfSource) return element;
    const spelt = Array.from(attributes.set(name, tag), ([key, value]) => ` ${key}="${value}"`);
    return `<${prefix}lang${spelt.join('')}/>`;
  });
}
