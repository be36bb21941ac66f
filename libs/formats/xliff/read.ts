import { readDate } from '../dates.js';
import { unfinishedStatus } from '../draft-marks.js';
import type { MarkerKind } from '../markers.js';
import { readTermStatus } from '../term-statuses.js';
import { isMadeUp } from '../unique-ids.js';
import type { Reader, Shape, Skip, Unit } from '../units.js';
import { childNamed, childrenNamed, textOf } from '../xml/elements.js';
import { readSpelt } from '../xml/escape.js';
import { characterOf, foldIndents, inlinePieces, markTexts, type NativeCodes } from '../xml/inline-read.js';
import type { XmlElement } from '../xml/parser.js';
import { readElements } from '../xml/read.js';
import {
  hasText,
  keepsWhitespace,
  notesOf,
  propertyOf,
  segmentsOf,
  XLIFF_UNITS,
  type XliffSegment,
} from './segments.js';
import { isLocked, isTranslatable, unfinishedMark } from './states.js';

/** Types of the `context` or `meta` elements that keep what XLIFF has no attribute for. */
export const DATE_PROPERTY = 'x-changed-at';
export const STATUS_PROPERTY = 'x-term-status';

/** SDLXLIFF's native codes, by tag id. */
type TagDefinitions = Map<string | undefined, Partial<Record<MarkerKind, string>>>;

/** XLIFF 1.1 to 2.1, with the statuses of Trados, memoQ and Phrase. Gives one Unit for each segment. */
export const readXliff: Reader = async function* (file, { shape, encoding }) {
  const tags: TagDefinitions = new Map();
  const names = [...XLIFF_UNITS.names, 'tag'];
  for await (const elements of readElements(file, { ...XLIFF_UNITS, names, isLenient: true, encoding })) {
    const units = elements.flatMap((element) => {
      if (element.local !== 'tag') return unitsOf(element, tags, shape);
      tags.set(element.attributes.id, definitionOf(element));
      return [];
    });
    if (units.length > 0) yield units;
  }
};

function definitionOf(tag: XmlElement): Partial<Record<MarkerKind, string>> {
  const [open, close, alone] = ['bpt', 'ept', 'ph'].map((local) => childNamed(tag, local));
  return { open: open && textOf(open), close: close && textOf(close), alone: alone && textOf(alone) };
}

function unitsOf(unit: XmlElement, tags: TagDefinitions, shape: Shape): Unit[] {
  const { id: spelt, resname, name } = unit.attributes;
  const own = isMadeUp(spelt) ? (resname ?? name) : spelt;
  const id = own === undefined ? undefined : readSpelt(own);
  const segments = unit.fault ? [] : segmentsOf(unit);
  if (segments.length === 0) {
    const detail = unit.fault ?? `the <${unit.name}> has no <source>`;
    return [{ line: unit.line, id, variants: [], skip: { reason: 'malformed', detail } }];
  }

  const natives = nativeCodesOf(unit, tags);
  const note = notesOf(unit).map(readSpelt).join('\n') || undefined;
  const unitDate = readDate(unit.attributes['mq:lastchangedtimestamp'] ?? propertyOf(unit, DATE_PROPERTY));
  const status = readTermStatus(propertyOf(unit, STATUS_PROPERTY) ?? '');
  return segments.map((segment, at) => {
    const [source, target] = markTexts(
      [segment.source, segment.target].map((element) => (element ? inlinePieces(element, natives) : [])),
    ).map((marked) => (keepsWhitespace(segment) ? marked : { ...marked, text: foldIndents(marked.text) }));
    const { from, to } = segment.languages;
    const isAlone = segments.length === 1;
    return {
      line: isAlone ? unit.line : segment.source.line,
      id: isAlone ? id : `${id ?? spelt}/${segment.name ?? at + 1}`,
      variants: [
        { language: from, ...source! },
        { language: to, ...target!, status, skip: targetSkip(segment, target!.text) },
      ],
      changedAt: sdlDate(segment) ?? unitDate,
      note,
      skip: segmentSkip(segment, shape),
    };
  });
}

function segmentSkip(segment: XliffSegment, shape: Shape): Skip | undefined {
  // A list of names to keep is just what such units are.
  if (shape === 'names') return undefined;
  if (!isTranslatable(segment)) return { reason: 'notTranslatable', detail: 'it is marked translate="no"' };
  if (!isLocked(segment) || hasText(segment.target)) return undefined;
  return { reason: 'notTranslatable', detail: 'it is locked, and has no translation' };
}

function targetSkip(segment: XliffSegment, text: string): Skip | undefined {
  if (text === '') return { reason: 'unfinished', detail: 'it has no translation' };
  const mark = unfinishedMark(segment);
  return mark === undefined ? undefined : unfinishedStatus(mark);
}

function nativeCodesOf(unit: XmlElement, tags: TagDefinitions): NativeCodes {
  const original = childNamed(unit, 'originalData');
  if (!original)
    return ({ attributes, local }, kind) =>
      /^[gx]$/.test(local) ? tags.get(attributes.id)?.[kind] : undefined;
  const data = new Map(
    childrenNamed(original, 'data').map(({ attributes, children }) => [
      attributes.id,
      readSpelt(
        children.map((child) => (typeof child === 'string' ? child : (characterOf(child) ?? ''))).join(''),
      ),
    ]),
  );
  return ({ attributes }, kind) =>
    data.get(attributes.dataRef ?? attributes[kind === 'open' ? 'dataRefStart' : 'dataRefEnd']);
}

/** Trados writes the month first, in UTC. */
function sdlDate({ sdl }: XliffSegment): string | undefined {
  const value = sdl && childrenNamed(sdl, 'value').find(({ attributes }) => attributes.key === 'modified_on');
  return value && readDate(textOf(value).replace(/^(\d\d)\/(\d\d)\/(\d{4})/, '$3-$1-$2'));
}
