import { isHeader, NO_CHARSET, poEncoding, type PoHeader, readHeader } from '../formats/po/header.js';
import { isFuzzy, type PoEntry, PoParser, type PoSpan } from '../formats/po/parser.js';
import { DEFAULT_RULE, type PluralRule, pluralRuleFor, readPluralRule } from '../formats/po/plural-forms.js';
import { formatField } from '../formats/po/strings.js';
import { InputError } from '../foundation/errors.js';
import { fitsDirection, otherDirection } from './declared-languages.js';
import type { DocumentOpener } from './document.js';
import { Transcoder } from './encoding.js';
import { MAX_DOCUMENT_BYTES } from './limits.js';
import { repertoireOf } from './repertoire.js';
import { type Splice, spliced } from './splices.js';

/** An entry with forms to fill. */
interface Gap {
  entry: PoEntry;
  /** For each form, the source to translate; undefined where it has a translation. */
  forms: (PoSpan | undefined)[];
}

/** Fills the empty translations of a catalogue or template, and marks them fuzzy. */
export const openPo: DocumentOpener = async (file, options) => {
  const encoding = await poEncoding(file, options.encoding);
  const transcoder = new Transcoder(file, encoding);
  const text = await transcoder.readWhole(MAX_DOCUMENT_BYTES);
  const all = readEntries(file.name, text, encoding);
  const entries = all.filter(({ fault }) => !fault);
  const headerEntry = entries.find(isHeader);
  const header = headerEntry ? readHeader(headerEntry) : {};
  if (!fitsDirection(header, options)) throw otherDirection(file.name, header, options);

  const rule = ruleOf(file.name, entries, header, options.to);
  const gaps = entries.flatMap((entry) => gapOf(entry, rule) ?? []);
  const sources = gaps.flatMap(({ entry, forms }) =>
    [entry.id!, entry.plural].flatMap((span) =>
      span && forms.includes(span) ? { span, line: entry.line } : [],
    ),
  );

  return {
    segments: sources.map(({ span, line }) => ({ text: span.text, line })),
    skipped: all.flatMap(({ line, fault }) => (fault ? { line, fault } : [])),
    async *write(translations) {
      const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
      const bySource = new Map(sources.map(({ span }, at) => [span, translations[at]!]));
      const splices = gaps.flatMap((gap) => [
        ...fuzzyMark(gap.entry, lineEnd),
        ...fill(gap, bySource, lineEnd),
      ]);
      // PO has no way to spell a character that its charset lacks, so the whole file moves to UTF-8.
      const outgrows = header.charset !== undefined && !translations.every(await repertoireOf(encoding));
      if (headerEntry && gaps.length > 0) {
        const lacksRule = rule !== DEFAULT_RULE && rule.header !== header.pluralForms;
        const changes = {
          language: header.to ? undefined : options.to.replaceAll('-', '_'),
          isUtf8: outgrows || (encoding === 'utf-8' && NO_CHARSET.test(header.charset ?? '')),
          pluralForms: lacksRule ? rule.header : undefined,
        };
        splices.push(completedHeader(text, headerEntry.translations[0]!, changes, lineEnd));
      }
      const result = spliced(text, splices);
      yield* outgrows ? [transcoder.writeUtf8(result)] : transcoder.writePlain([result]);
    },
    writtenEncoding: () => transcoder.writtenEncoding,
  };
};

/** Any entry may have a fault but the header, which says what the others are. */
function readEntries(name: string, text: string, encoding: string): PoEntry[] {
  const parser = new PoParser(name, encoding);
  const entries = [...parser.write(text), ...parser.end()].filter(({ isObsolete }) => !isObsolete);
  const [first] = entries;
  const faulty = first?.fault && first.id?.text === '' && !first.context && hasHeaderFields(first);
  if (!faulty) return entries;
  throw new InputError(
    `${name}, line ${first.line}: the header has ${first.fault}. Correct it, and try again.`,
  );
}

/** A `msgid` that could not be read is empty too. */
function hasHeaderFields({ translations }: PoEntry): boolean {
  return translations.some(({ text }) => /^[\w-]+: /m.test(text));
}

/** The header's rule, else the language's, unless the file's translations already follow gettext's default. */
function ruleOf(name: string, entries: readonly PoEntry[], header: PoHeader, to: string): PluralRule {
  const plurals = entries.filter(({ plural }) => plural);
  const stated = readPluralRule(header.pluralForms);
  if (stated) return stated;
  if (plurals.length === 0 && header.pluralForms === undefined) return DEFAULT_RULE;
  const usual = pluralRuleFor(to);
  if (!usual && plurals.length > 0) {
    throw new InputError(
      `${name} has plural forms but no rule for them, and none is known for ${to}. Add a Plural-Forms header.`,
    );
  }
  const translated = plurals.find(({ translations }) => translations.every(({ text }) => text !== ''));
  const isDefault =
    translated?.translations.length === DEFAULT_RULE.count && header.pluralForms === undefined;
  return !usual || isDefault ? DEFAULT_RULE : usual;
}

function gapOf(entry: PoEntry, rule: PluralRule): Gap | undefined {
  const { id, plural, translations } = entry;
  if (id!.text === '') return undefined;
  const forms = Array.from({ length: plural ? rule.count : 1 }, (_, form) => {
    if (translations[form]?.text) return undefined;
    // Where one form serves every number, the plural is the source that names the number.
    return !plural || (form === rule.formOf(1) && rule.count > 1) ? id : plural;
  });
  return forms.some((source) => source) ? { entry, forms } : undefined;
}

function fuzzyMark(entry: PoEntry, lineEnd: string): Splice[] {
  if (isFuzzy(entry)) return [];
  const flags = entry.comments.find(({ text }) => text.startsWith('#,'));
  if (flags) return [{ start: flags.start, end: flags.start + 1, text: '#, fuzzy' }];
  const { start } = entry.comments.find(({ text }) => text.startsWith('#|')) ?? entry.context ?? entry.id!;
  return [{ start, end: start, text: `#, fuzzy${lineEnd}` }];
}

function fill({ entry, forms }: Gap, bySource: ReadonlyMap<PoSpan, string>, lineEnd: string): Splice[] {
  const { plural, translations } = entry;
  const last = translations.at(-1)!;
  const splices = forms.flatMap((source, form): Splice[] => {
    if (!source) return [];
    const text = formatField(plural ? `msgstr[${form}]` : 'msgstr', bySource.get(source)!, lineEnd);
    const span = translations[form];
    return [span ? { ...span, text } : { start: last.end, end: last.end, text: lineEnd + text }];
  });
  // A template has two forms, which is one too many for Chinese.
  const spare = translations.slice(forms.length);
  if (spare.length > 0 && spare.every(({ text }) => text === '')) {
    splices.push({ start: translations[forms.length - 1]!.end, end: last.end, text: '' });
  }
  return splices;
}

/** Changes the header's source, not its value, so that its other lines keep their wrapping. */
function completedHeader(
  text: string,
  { start, end }: PoSpan,
  { language, isUtf8, pluralForms }: { language?: string; isUtf8: boolean; pluralForms?: string },
  lineEnd: string,
): Splice {
  let source = text.slice(start, end);
  if (language) source = source.replace(/(?<="|\\n)Language: *(?=\\n)/, `Language: ${language}`);
  if (isUtf8) source = source.replace(/charset=(?:"\s*"|[\w.:-])+/i, 'charset=UTF-8');
  if (pluralForms) {
    const field = `Plural-Forms: ${pluralForms}`;
    const present = /(?<="|\\n)Plural-Forms:(?:"\s*"|[^"\\])*/i;
    source = present.test(source) ? source.replace(present, field) : `${source}${lineEnd}"${field}\\n"`;
  }
  return { start, end, text: source };
}
