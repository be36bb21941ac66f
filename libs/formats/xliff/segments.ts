import { childNamed, childrenNamed, descendantsNamed, inherited, textOf } from '../xml/elements.js';
import { characterOf, codeKind, isDeletion } from '../xml/inline-read.js';
import type { XmlElement } from '../xml/parser.js';
import type { ElementChoice } from '../xml/read.js';

export const XLIFF_UNITS = {
  names: ['trans-unit', 'unit'],
  root: { names: ['xliff'], format: 'XLIFF' },
} satisfies ElementChoice;

/** What is translated as one piece, in any version of XLIFF. */
export interface XliffSegment {
  /** The `trans-unit` or `unit`. */
  unit: XmlElement;
  /** The parent of `<source>` and `<target>`: the `trans-unit`, or XLIFF 2's `segment`. */
  holder: XmlElement;
  /** Its `mid`, or the `id` of its `segment`. */
  name: string | undefined;
  /** A `source`, or a `mrk` of `seg-source`. */
  source: XmlElement;
  /** A `target`, or the `mrk` in it with the same `mid`. */
  target: XmlElement | undefined;
  /** SDLXLIFF's `sdl:seg`, which holds its status. */
  sdl: XmlElement | undefined;
  /** WorldServer's `iws:status`. */
  worldServer: XmlElement | undefined;
  /** The `target`, also where the segment is a `mrk` in it. */
  wholeTarget: XmlElement | undefined;
  /** As the file spells them. */
  languages: { from?: string; to?: string };
}

export function segmentsOf(unit: XmlElement): XliffSegment[] {
  const holders = unit.local === 'unit' ? childrenNamed(unit, 'segment') : [unit];
  const metadata = childNamed(unit, 'segment-metadata');
  const worldServer = metadata && childNamed(metadata, 'status');
  return holders.flatMap((holder): XliffSegment[] => {
    const source = childNamed(holder, 'source');
    if (!source) return [];
    const target = childNamed(holder, 'target');
    const languages = languagesOf(source, target);
    const sourceMarks = segmentMarks(childNamed(holder, 'seg-source'));
    const targetMarks = new Map(segmentMarks(target).map((mark) => [mark.attributes.mid, mark]));
    // A tool that ignores `seg-source` writes one translation for the whole unit.
    if (sourceMarks.length === 0 || (targetMarks.size === 0 && hasText(target))) {
      const name = holder === unit ? undefined : holder.attributes.id;
      return [
        { unit, holder, name, source, target, sdl: undefined, worldServer, wholeTarget: target, languages },
      ];
    }
    const definitions = childNamed(unit, 'seg-defs');
    const statuses = new Map(
      (definitions ? childrenNamed(definitions, 'seg') : []).map((seg) => [seg.attributes.id, seg]),
    );
    return sourceMarks.map((mark) => {
      const { mid } = mark.attributes;
      // Trados names the parts of a split segment `4_x0020_a` in one place and `4 a` in the other.
      const sdl = statuses.get(mid) ?? statuses.get(mid?.replaceAll('_x0020_', ' '));
      return {
        unit,
        holder,
        name: mid,
        source: mark,
        target: targetMarks.get(mid),
        sdl,
        worldServer,
        wholeTarget: target,
        languages,
      };
    });
  });
}

export function segmentMarks(element: XmlElement | undefined): XmlElement[] {
  return (element?.children ?? []).flatMap((child) => {
    if (typeof child === 'string') return [];
    return child.local === 'mrk' && child.attributes.mtype === 'seg' ? [child] : segmentMarks(child);
  });
}

/** Whether it holds more than white space and codes. */
export function hasText(element: XmlElement | undefined): boolean {
  return (element?.children ?? []).some((child) => {
    if (typeof child === 'string') return /\S/.test(child);
    return characterOf(child) !== undefined || (!codeKind(child) && !isDeletion(child) && hasText(child));
  });
}

/** Those of the `file` element count first, since tools leave stale ones on units. */
function languagesOf(source: XmlElement, target: XmlElement | undefined): XliffSegment['languages'] {
  const from = inherited(source, 'source-language') || inherited(source, 'srcLang');
  const to = inherited(source, 'target-language') || inherited(source, 'trgLang');
  return { from: from || source.attributes['xml:lang'], to: to || target?.attributes['xml:lang'] };
}

/** Trados says nothing of white space, but never adds any. */
export function keepsWhitespace({ source, sdl }: XliffSegment): boolean {
  return sdl !== undefined || inherited(source, 'xml:space') === 'preserve';
}

export function notesOf(unit: XmlElement): string[] {
  return childrenNamed(childNamed(unit, 'notes') ?? unit, 'note').map(textOf);
}

/** The text of a `context` (XLIFF 1) or `meta` (XLIFF 2) of that type. */
export function propertyOf(unit: XmlElement, type: string): string | undefined {
  const found =
    unit.local === 'unit'
      ? descendantsNamed(unit, 'meta').find(({ attributes }) => attributes.type === type)
      : descendantsNamed(unit, 'context').find(({ attributes }) => attributes['context-type'] === type);
  return found && textOf(found);
}
