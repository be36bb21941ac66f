import {
  hasText,
  keepsWhitespace,
  segmentsOf,
  XLIFF_UNITS,
  type XliffSegment,
} from '../formats/xliff/segments.js';
import { hasStatus, isLocked, isSignedOff, isTranslatable, unfinishedMark } from '../formats/xliff/states.js';
import { codePoint, XLIFF1_STYLE } from '../formats/xliff/write.js';
import { foldIndents, inlinePieces } from '../formats/xml/inline-read.js';
import type { XmlElement } from '../formats/xml/parser.js';
import { declaredEncoding, parseElements } from '../formats/xml/read.js';
import { fitsDirection, otherDirection } from './declared-languages.js';
import type { DocumentOpener, DocumentOptions } from './document.js';
import { characterReference, Transcoder } from './encoding.js';
import { MAX_DOCUMENT_BYTES } from './limits.js';
import { repertoireOf } from './repertoire.js';
import { XliffEdits } from './xliff-edits.js';
import { readContent, writeContent } from './xliff-inlines.js';

/** Fills the untranslated segments of any XLIFF, and marks them as a machine's. */
export const openXliff: DocumentOpener = async (file, options) => {
  const encoding = options.encoding ?? (await declaredEncoding(file));
  const transcoder = new Transcoder(file, encoding);
  const xml = await transcoder.readWhole(MAX_DOCUMENT_BYTES);
  const units = parseElements(file.name, xml, { ...XLIFF_UNITS, isLenient: true });
  const all = units.flatMap((unit) => (unit.fault ? [] : segmentsOf(unit)));
  const segments = inDirection(file.name, all, options);
  const sources = untranslated(segments)
    .map((segment) => ({ segment, content: readContent(xml, segment.source, keepsWhitespace(segment)) }))
    .filter(({ content }) => content.text.trim() !== '');

  return {
    segments: sources.map(({ segment, content }) => ({ text: content.text, line: segment.source.line })),
    skipped: units.flatMap(({ line, fault }) => (fault ? { line, fault } : [])),
    async *write(translations) {
      const canHold = await repertoireOf(encoding);
      const spell = (character: string) => (canHold(character) ? character : characterReference(character));
      const lineEnd = /\r\n?|\n/.exec(xml)?.[0] ?? '\n';
      const contents = sources.map(({ segment, content }, at) => {
        const character = segment.unit.local === 'unit' ? codePoint : XLIFF1_STYLE.character;
        const written = writeContent(translations[at]!, content, character).replace(/(?<!\r)\n/g, lineEnd);
        return [segment, canHold(written) ? written : written.replace(/\P{ASCII}/gu, spell)] as const;
      });
      yield* transcoder.writeMarkup([filled(xml, segments, new Map(contents), options.to)]);
    },
    writtenEncoding: () => transcoder.writtenEncoding,
  };
};

function inDirection(name: string, segments: XliffSegment[], options: DocumentOptions): XliffSegment[] {
  const fits = new Map<string, boolean>();
  const fitting = segments.filter((segment) => {
    const declared = segment.languages;
    const key = `${declared.from} ${declared.to}`;
    if (!fits.has(key)) fits.set(key, fitsDirection(declared, options));
    return fits.get(key);
  });
  if (segments[0] && fitting.length === 0) throw otherDirection(name, segments[0].languages, options);
  return fitting;
}

function untranslated(segments: readonly XliffSegment[]): XliffSegment[] {
  const isCopy = ({ source, target }: XliffSegment) => wordsOf(source) === wordsOf(target!);
  // Some extractors start every target as a copy, with no state. Among real translations, such a copy is meant.
  const hasTranslations = segments.some((segment) => hasText(segment.target) && !isCopy(segment));
  return segments.filter((segment) => {
    if (!isTranslatable(segment) || isLocked(segment) || isSignedOff(segment)) return false;
    const { source, target } = segment;
    if (!hasText(target)) return hasText(source) || !target || target.children.length === 0;
    return (
      isCopy(segment) && (unfinishedMark(segment) !== undefined || !(hasTranslations || hasStatus(segment)))
    );
  });
}

function wordsOf(element: XmlElement): string {
  const texts = inlinePieces(element).filter((piece) => typeof piece === 'string');
  return foldIndents(texts.join('')).trim();
}

function filled(
  xml: string,
  segments: readonly XliffSegment[],
  contents: ReadonlyMap<XliffSegment, string>,
  to: string,
): string {
  const groups = new Map([...contents.keys()].map(({ holder }) => [holder, [] as XliffSegment[]]));
  for (const segment of segments) groups.get(segment.holder)?.push(segment);
  const edits = new XliffEdits(xml, to);
  for (const group of groups.values()) edits.fill(group, contents);
  return edits.result();
}
