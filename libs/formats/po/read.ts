import { readDate } from '../dates.js';
import { decodeText } from '../decode.js';
import { FUZZY } from '../draft-marks.js';
import { type Codes, splitAtMarkers } from '../markers.js';
import { isMadeUp } from '../unique-ids.js';
import type { Reader, ReadOptions, Skip, Unit } from '../units.js';
import { readSpelt } from '../xml/escape.js';
import { isExtras, readExtras } from './extras.js';
import { isHeader, poEncoding, type PoHeader, readHeader } from './header.js';
import { isFuzzy, type PoEntry, PoParser } from './parser.js';
import {
  DEFAULT_RULE,
  PLAIN_PLURAL,
  type PluralRule,
  pluralRuleFor,
  readPluralRule,
} from './plural-forms.js';

interface Catalogue extends PoHeader {
  changedAt?: string;
  /** In order of trust: the header's, or else the language's and gettext's default. */
  rules: PluralRule[];
}

/** A gettext catalogue or template. An entry with plural forms gives a Unit for each. */
export const readPo: Reader = async function* (file, options) {
  const encoding = await poEncoding(file, options.encoding);
  const parser = new PoParser(file.name, encoding);
  let catalogue = catalogueOf({}, options);
  const unitsOfAll = (entries: PoEntry[]) =>
    entries.flatMap((entry) => {
      if (!isHeader(entry)) return unitsOf(entry, catalogue, options);
      catalogue = catalogueOf(readHeader(entry), options);
      return [];
    });
  for await (const chunk of decodeText(file, encoding)) yield unitsOfAll(parser.write(chunk));
  yield unitsOfAll(parser.end());
};

function catalogueOf(header: PoHeader, { to }: ReadOptions): Catalogue {
  const stated = readPluralRule(header.pluralForms);
  const rules = stated
    ? [stated]
    : [pluralRuleFor(header.to ?? (to === 'all' ? undefined : to?.[0])), DEFAULT_RULE];
  return {
    ...header,
    changedAt: readDate(header.revisionDate),
    rules: rules.filter((rule) => rule !== undefined),
  };
}

function unitsOf(entry: PoEntry, catalogue: Catalogue, { shape }: ReadOptions): Unit[] {
  const { line, comments, plural, translations } = entry;
  const id = idOf(entry.context?.text);
  if (entry.fault) return [{ line, id, variants: [], skip: { reason: 'malformed', detail: entry.fault } }];

  const extrasComment = comments.find(({ text }) => isExtras(text));
  const extras = extrasComment && readExtras(extrasComment.text);
  const notes = comments.filter((comment) => comment !== extrasComment && /^#(?:[.\s]|$)/.test(comment.text));
  const note = notes.map(({ text }) => readSpelt(text.replace(/^#\.?\s?/, ''))).join('\n') || undefined;
  const fuzzy = isFuzzy(entry) ? FUZZY : undefined;

  const unit = (source: string, target: string, formSkip?: Skip): Unit => ({
    line,
    id,
    variants: [
      { language: catalogue.from, text: source, codes: codesIn(source, extras?.sourceCodes) },
      {
        language: catalogue.to,
        text: target,
        // An order has no codes for its targets yet: a translator copies the source's markers.
        codes: codesIn(target, extras?.targetCodes ?? extras?.sourceCodes),
        status: extras?.status,
        skip: formSkip ?? (target === '' ? { reason: 'unfinished', detail: 'it has no translation' } : fuzzy),
      },
    ],
    changedAt: extras?.changedAt ?? catalogue.changedAt,
    note,
    skip: entry.isObsolete ? { reason: 'notTranslatable', detail: 'it is obsolete (#~)' } : undefined,
  });

  const singular = entry.id!.text;
  const forms = translations.map(({ text }) => text);
  if (!plural) return [unit(singular, forms[0]!)];
  if (shape === 'source' || shape === 'names' || forms.every((form) => form === '')) {
    return [unit(singular, ''), unit(plural.text, '')];
  }

  const rule = catalogue.rules.find(({ count }) => count === forms.length);
  const leaveOut = (form: number, cause: string) =>
    unit(plural.text, forms[form]!, { reason: 'pluralForm', detail: `msgstr[${form}] ${cause}` });
  if (!rule) {
    return forms.map((_, form) =>
      leaveOut(form, `is one of ${forms.length} forms, which Plural-Forms does not give`),
    );
  }
  const [one, many] = [rule.formOf(1), rule.formOf(PLAIN_PLURAL)];
  const others = [...forms.keys()].filter((form) => form !== one && form !== many);
  return [
    unit(singular, forms[one]!),
    unit(plural.text, forms[many]!),
    ...others.map((form) => leaveOut(form, `is the form for neither 1 nor ${PLAIN_PLURAL}`)),
  ];
}

/** Without what the writer adds to tell equal sources apart. */
function idOf(context: string | undefined): string | undefined {
  if (context === undefined || isMadeUp(context)) return undefined;
  const at = context.lastIndexOf('|');
  return at >= 0 && isMadeUp(context.slice(at + 1)) ? context.slice(0, at) : context;
}

function codesIn(text: string, codes: Codes | undefined): Codes | undefined {
  if (!codes) return undefined;
  const markers = splitAtMarkers(text, codes).filter((piece) => typeof piece !== 'string');
  return markers.length > 0
    ? Object.fromEntries(markers.map(({ marker }) => [marker, codes[marker]!]))
    : undefined;
}
