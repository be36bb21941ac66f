import type { TermStatus } from '../../foundation/terms.js';
import { laterDate, readDate } from '../dates.js';
import { languageFit } from '../language-fit.js';
import { readTermStatus } from '../term-statuses.js';
import { isMadeUp } from '../unique-ids.js';
import type { Reader, Shape, Unit, Variant } from '../units.js';
import { childNamed, childrenNamed, descendantsNamed, inherited, textOf } from '../xml/elements.js';
import { readSpelt } from '../xml/escape.js';
import { foldIndents } from '../xml/inline-read.js';
import type { XmlElement } from '../xml/parser.js';
import { readElements } from '../xml/read.js';

/** Each level's element in TBX 2, TBX 3 and MultiTerm's own XML. */
const ENTRIES = ['termEntry', 'conceptEntry', 'conceptGrp'];
const LANGUAGES = new Set(['langSet', 'langSec', 'languageGrp']);
const TERMS = new Set(['tig', 'ntig', 'termSec', 'termGrp']);

/** Elements that name their data category in `type`. In DCT style the element's own name is the category. */
const TYPED = new Set(['termNote', 'descrip', 'admin']);
const STATUS_CATEGORY = /status$|^normativeAuthorization$|^usage$/i;
const FORBIDDEN_FLAG = /^(?:x-)?forbidden$/i;

const RANKS = ['preferred', 'keep', undefined, 'admitted', 'forbidden'];

/** The `transferComment` of a term that stays as it is. */
export const KEEP_COMMENT = 'do not translate';
/** The category that keeps an id which is no XML name, or which repeats. */
export const ID_CATEGORY = 'conceptOrigin';

/** TBX 2 and 3, in DCA or DCT style. A concept is a Unit, and each of its terms a Variant. */
export const readTbx: Reader = async function* (file, { shape, encoding }) {
  const fit = languageFit();
  const root = { names: ['tbx', 'martif', 'mtf'], format: 'TBX' };
  for await (const entries of readElements(file, { names: ENTRIES, root, isLenient: true, encoding })) {
    yield entries.map((entry) => unitOf(entry, shape, fit));
  }
};

function unitOf(entry: XmlElement, shape: Shape, fit: ReturnType<typeof languageFit>): Unit {
  const fields = fieldsOf(entry);
  const own = entry.attributes.id ?? fields.get('concept');
  const id = isMadeUp(own) ? fields.get(ID_CATEGORY) : own;
  const unit: Unit = { line: entry.line, id, variants: [] };
  const sections = elementsOf(entry).filter(({ local }) => LANGUAGES.has(local));
  const unnamed = sections.find((section) => !languageOf(section));
  const fault = entry.fault ?? (unnamed && `the <${unnamed.name}> on line ${unnamed.line} names no language`);
  if (fault) return { ...unit, skip: { reason: 'malformed', detail: fault } };

  const entryStatus = statusOf(fields);
  const variants = sections.flatMap((section) => variantsOf(section, entryStatus));
  if (variants.length === 0)
    return { ...unit, skip: { reason: 'malformed', detail: 'the entry has no term' } };
  if (shape !== 'terms') {
    // Anything but a glossary takes the first term of each language, and the first language as the source.
    const first = variants[0]!.language;
    const place = (variant: Variant) =>
      Number(variant.language !== first) * RANKS.length + RANKS.indexOf(variant.status);
    variants.sort((one, other) => place(one) - place(other));
  }
  // The file's own language is the source, where the user names none.
  const fileLanguage = inherited(entry, 'xml:lang');
  unit.variants = variants.sort(
    (one, other) => fit(fileLanguage, other.language) - fit(fileLanguage, one.language),
  );
  unit.changedAt = descendantsNamed(entry, 'date')
    .map((date) => readDate(textOf(date)))
    .reduce(laterDate, undefined);
  const note = childrenNamed(entry, 'note').map((element) => readSpelt(textOf(element)));
  unit.note = note.join('\n') || fields.get('definition');
  return unit;
}

function languageOf(section: XmlElement): string | undefined {
  const { attributes } = childNamed(section, 'language') ?? section;
  return attributes['xml:lang'] ?? attributes.lang;
}

function variantsOf(section: XmlElement, entryStatus: TermStatus | undefined): Variant[] {
  const language = languageOf(section);
  return elementsOf(section).flatMap((group): Variant[] => {
    const term = TERMS.has(group.local) ? descendantsNamed(group, 'term')[0] : undefined;
    if (!term) return [];
    const status = statusOf(fieldsOf(group)) ?? entryStatus;
    return [{ language, text: readText(term), status }];
  });
}

function statusOf(fields: Map<string, string>): TermStatus | undefined {
  const statuses = [...fields].map(([category, value]) => {
    if (category === 'transferComment') return value.toLowerCase() === KEEP_COMMENT ? 'keep' : undefined;
    if (FORBIDDEN_FLAG.test(category)) return /^(?:true|yes)$/i.test(value) ? 'forbidden' : undefined;
    if (category.toLowerCase() === 'translatable') return /^(?:false|no)$/i.test(value) ? 'keep' : undefined;
    return STATUS_CATEGORY.test(category) ? readTermStatus(value) : undefined;
  });
  // An approved record of a term that must not be used still forbids it.
  return (['forbidden', 'keep', 'admitted', 'preferred'] as const).find((status) =>
    statuses.includes(status),
  );
}

/** The data categories of one level, through any `…Grp` that wraps them, without those of the levels below. */
function fieldsOf(element: XmlElement, fields = new Map<string, string>()): Map<string, string> {
  for (const child of elementsOf(element)) {
    const { local, attributes } = child;
    if (LANGUAGES.has(local) || local === 'termCompList') continue;
    if (local.endsWith('Grp')) fieldsOf(child, fields);
    else fields.set(TYPED.has(local) ? (attributes.type ?? local) : local, readText(child));
  }
  return fields;
}

/** A line break in an element of its own is the text's, and is spelt so that it is not folded. */
function readText({ children }: XmlElement): string {
  const parts = children.map((child) =>
    typeof child === 'string' ? child : textOf(child).replace(/^\n$/, '_x000A_'),
  );
  return readSpelt(foldIndents(parts.join('')));
}

function elementsOf({ children }: XmlElement): XmlElement[] {
  return children.filter((child) => typeof child !== 'string');
}
