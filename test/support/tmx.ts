/** Segments by language, as XML; `date` is the unit's `changedate`. */
export type TestUnit = Record<string, string> & { date?: string };

/** The first unit is on line 2, and each has a line of its own. */
export function tmx(units: readonly TestUnit[]): string {
  const lines = units.map(({ date, ...segments }, index) => {
    const variants = Object.entries(segments).map(
      ([language, text]) => `<tuv xml:lang="${language}"><seg>${text}</seg></tuv>`,
    );
    return `<tu tuid="u${index + 1}"${date ? ` changedate="${date}0101T000000Z"` : ''}>${variants.join('')}</tu>\n`;
  });
  return `<tmx version="1.4"><header srclang="*all*"/><body>\n${lines.join('')}</body></tmx>\n`;
}
