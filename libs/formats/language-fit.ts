import { canonicalLanguage, takesLanguage } from '../foundation/languages.js';

/** A hostile file may spell a new language in every unit. */
const MAX_REMEMBERED = 1000;

/** How well a tag that a file spells fits the wanted one: 2 for the same, 1 for one that serves, else 0. */
export function languageFit(): (wanted: string | undefined, found: string | undefined) => number {
  const fits = new Map<string, number>();
  return (wanted, found) => {
    if (wanted === undefined || found === undefined) return 0;
    if (wanted === found) return 2;
    const key = `${wanted} ${found}`;
    let fit = fits.get(key);
    if (fit === undefined) {
      const [one, other] = [canonicalLanguage(wanted), canonicalLanguage(found)];
      fit = !one || !other ? 0 : one === other ? 2 : Number(takesLanguage(one, other));
      if (fits.size < MAX_REMEMBERED) fits.set(key, fit);
    }
    return fit;
  };
}
