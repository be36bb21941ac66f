/** Characters that the declared entities of one file may stand for, over all their uses. */
const MAX_EXPANSION = 10_000_000;

const INTERNAL_ENTITY = /<!ENTITY\s+([\w.:-]+)\s+(?:"([^"]*)"|'([^']*)')/g;
const PREDEFINED = new Set(['amp', 'lt', 'gt', 'quot', 'apos']);
const CHARACTER_REFERENCE = /&#(x[\da-f]{1,5}|\d{1,6});/gi;
const WAY_OUT = 'Write their text in place, and remove the DOCTYPE.';

/**
 * Adds the entities that a DOCTYPE declares as plain text. An external one stays undefined, so that its use is
 * a fault. One that refers to others is refused, since that is how a small file unfolds into gigabytes.
 */
export function declareEntities(
  doctype: string,
  entities: Record<string, string>,
  refusal: (cause: string) => Error,
): void {
  let expanded = 0;
  for (const { 1: name = '', 2: double, 3: single = '' } of doctype.matchAll(INTERNAL_ENTITY)) {
    if (PREDEFINED.has(name) || Object.hasOwn(entities, name)) continue;
    const literal = double ?? single;
    if (/[&<]/.test(literal.replaceAll(CHARACTER_REFERENCE, ''))) {
      throw refusal(`the DOCTYPE declares entities that hold markup or other entities. ${WAY_OUT}`);
    }
    const text = literal.replaceAll(CHARACTER_REFERENCE, (_, code: string) =>
      String.fromCodePoint(Number(`0${code}`)),
    );
    Object.defineProperty(entities, name, {
      get() {
        expanded += text.length;
        if (expanded <= MAX_EXPANSION) return text;
        throw refusal(
          `entities stand for more than the limit of ${MAX_EXPANSION.toLocaleString('en')} characters. ${WAY_OUT}`,
        );
      },
    });
  }
}
