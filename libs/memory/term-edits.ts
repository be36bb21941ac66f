import type { Term } from '../foundation/terms.js';
import { visibleText } from '../text/keys.js';

/** Equal for spellings of one term. Case counts only in a term that is all capitals: `WHO` is not `who`. */
export function termKey(text: string): string {
  const visible = visibleText(text);
  return visible === visible.toUpperCase() ? visible : visible.toLowerCase();
}

/**
 * What adding `wanted` to a glossary that has `held` comes to. A row with the same source and target takes the new
 * status and spelling. With `replace`, a source also loses its other rows of the kind that it is given.
 */
export function planAddition<Held extends Term>(
  held: readonly Held[],
  wanted: readonly Term[],
  replace: boolean,
): { added: Term[]; removed: Held[] } {
  const added = new Map(wanted.map((term) => [pairKey(term), term]));
  const replaced = new Set(replace ? wanted.flatMap(kindKeys) : []);
  const present = new Set<Term>();
  const removed = held.filter((row) => {
    const term = added.get(pairKey(row));
    if (!term) return kindKeys(row).some((key) => replaced.has(key));
    const isSame = term.source === row.source && term.target === row.target && term.status === row.status;
    if (isSame) present.add(term);
    return !isSame;
  });
  return { added: [...added.values()].filter((term) => !present.has(term)), removed };
}

/** A name to keep is matched in its own case, so each spelling of it is a row of its own. */
function pairKey({ source, target }: Term): string {
  return source === target ? `\t${source}` : `${termKey(source)}\t${termKey(target)}`;
}

/** To keep a source is to prefer it as its own target, but only as it is spelt: `Apple` has no say on `apple`. */
function kindKeys({ source, status }: Term): string[] {
  const own = `${status}\t${termKey(source)}`;
  return status === 'keep' || status === 'preferred' ? [own, `\t${visibleText(source)}`] : [own];
}
