import { laterDate, readDate } from '../dates.js';
import { languageFit } from '../language-fit.js';
import { readTermStatus } from '../term-statuses.js';
import type { Reader, ReadOptions, Unit, Variant } from '../units.js';
import { childNamed, childrenNamed, textOf } from '../xml/elements.js';
import { readSpelt } from '../xml/escape.js';
import { inlinePieces, markTexts } from '../xml/inline-read.js';
import type { XmlElement } from '../xml/parser.js';
import { readElements } from '../xml/read.js';

/** The `prop` that keeps a glossary row's status. */
export const STATUS_PROPERTY = 'x-term-status';

/** TMX 1.1 to 1.4b. The variant in the source language comes first. */
export const readTmx: Reader = async function* (file, options) {
  const fit = languageFit();
  let headerLanguage: string | undefined;
  const batches = readElements(file, {
    names: ['tu', 'header'],
    root: { names: ['tmx'], format: 'TMX' },
    isLenient: true,
    encoding: options.encoding,
  });
  for await (const elements of batches) {
    const units: Unit[] = [];
    for (const element of elements) {
      if (element.local === 'tu') units.push(unitOf(element, headerLanguage, options, fit));
      else headerLanguage = element.attributes.srclang;
    }
    if (units.length > 0) yield units;
  }
};

function unitOf(
  tu: XmlElement,
  headerLanguage: string | undefined,
  { from }: ReadOptions,
  fit: ReturnType<typeof languageFit>,
): Unit {
  const { tuid, srclang = headerLanguage } = tu.attributes;
  const unit: Unit = { line: tu.line, id: tuid === undefined ? undefined : readSpelt(tuid), variants: [] };
  const tuvs = childrenNamed(tu, 'tuv');
  const fault = tu.fault ?? faultOf(tuvs);
  if (fault) return { ...unit, skip: { reason: 'malformed', detail: fault } };

  const fits = tuvs.map((tuv) => fit(from ?? srclang, languageOf(tuv)));
  const sourceAt = fits.includes(2) ? fits.indexOf(2) : fits.indexOf(1);
  if (sourceAt > 0) tuvs.unshift(...tuvs.splice(sourceAt, 1));

  const texts = markTexts(tuvs.map((tuv) => inlinePieces(childNamed(tuv, 'seg')!)));
  unit.variants = tuvs.map((tuv, at): Variant => {
    const { text, codes } = texts[at]!;
    const status = childrenNamed(tuv, 'prop').find(({ attributes }) => attributes.type === STATUS_PROPERTY);
    return { language: languageOf(tuv), text, codes, status: status && readTermStatus(textOf(status)) };
  });

  unit.changedAt = dateOf(tu, tuvs.length > 2 ? tuvs.slice(0, 1) : tuvs);
  // An edit in a third language does not make this direction's translation newer.
  if (tuvs.length > 2)
    for (const [at, tuv] of tuvs.entries()) unit.variants[at]!.changedAt = dateOf(tu, [tuvs[0]!, tuv]);
  const notes = childrenNamed(tu, 'note');
  if (notes.length > 0) unit.note = notes.map((note) => readSpelt(textOf(note))).join('\n');
  return unit;
}

function languageOf({ attributes }: XmlElement): string | undefined {
  return attributes['xml:lang'] ?? attributes.lang;
}

function faultOf(tuvs: readonly XmlElement[]): string | undefined {
  if (tuvs.length === 0) return 'the <tu> has no <tuv>';
  for (const tuv of tuvs) {
    if (!languageOf(tuv)) return `the <tuv> on line ${tuv.line} has no xml:lang`;
    if (!childNamed(tuv, 'seg')) return `the <tuv> on line ${tuv.line} has no <seg>`;
  }
  return undefined;
}

function dateOf(tu: XmlElement, tuvs: readonly XmlElement[]): string | undefined {
  return latest(tu, tuvs, 'changedate') ?? latest(tu, tuvs, 'creationdate');
}

function latest(tu: XmlElement, tuvs: readonly XmlElement[], attribute: string): string | undefined {
  let date: string | undefined;
  for (const { attributes } of tuvs) date = laterDate(date, readDate(attributes[attribute]));
  return laterDate(date, readDate(tu.attributes[attribute]));
}
