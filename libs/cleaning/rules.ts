import { withoutMarkers } from '../formats/markers.js';
import type { Row, Shape } from '../formats/units.js';
import type { Languages } from '../foundation/pairs.js';
import { areKin } from './language-check.js';
import type { CleaningRule } from './names.js';
import { proseOf, weightedLength } from './prose.js';
import { Side } from './side.js';

export { CLEANING_RULES, type CleaningRule } from './names.js';

export interface CleanerOptions extends Languages {
  shape: Shape;
  /** Rules to switch off. */
  keep?: readonly CleaningRule[];
}

export interface Drop {
  reason: Exclude<CleaningRule, 'misaligned'>;
  /** The cause, in words for the user. */
  detail: string;
}

/** What holds for a file as a whole. */
export interface Note {
  kind: 'swapped' | 'otherLanguage' | 'twoScripts' | 'mixedScript' | 'garbled';
  /** Whether the file should be refused: the rows that the rules let through are no better than the others. */
  isFatal: boolean;
  /** The cause and the way out, as sentences that do not name the file. */
  message: string;
}

/** Several pages. A longer row is a document that was never segmented. */
const MAX_CHARACTERS = 10_000;
const MAX_LENGTH_RATIO = 2.5;
/** Characters added to both lengths before their ratio is taken, as short rows vary far more. */
const RATIO_SLACK = 20;

const VISIBLE = /[^\s\p{Cc}\p{Cf}]/u;
/** What a failed formula leaves in a saved table, in any language: `#N/A`, `#NAME?`, `#WERT!`. */
const FORMULA_ERROR = /^#(?:N\/[AD]|NV|DIV\/0!|[\p{Lu}¡¿]{3,10}[!?])$/u;
const LETTER = /\p{L}/u;
/** One word that is an acronym, has an inner capital or holds a digit, dot or underscore: such a word stays as it is. */
const IDENTIFIER = /^(?=.*(?:.[A-Z]|\w[._:/]\w|\d))[!-~]{1,80}$/;

/** One side of the row in hand, with the other side beside it; that is empty in a file of one language. */
interface Cell {
  side: Side;
  /** Without markers. */
  text: string;
  prose: string;
  other: string;
}

/** The rules that need no model, for one file in one direction. A row's verdict depends on that row alone. */
export class Cleaner {
  readonly #sides: Side[];
  readonly #isGlossary: boolean;
  readonly #off: ReadonlySet<CleaningRule>;
  readonly #dropped: Partial<Record<CleaningRule, number>> = {};

  constructor({ from, to, shape, keep = [] }: CleanerOptions) {
    this.#sides = [
      ...(shape === 'target' ? [] : [new Side('source', from)]),
      ...(shape === 'source' || shape === 'names' ? [] : [new Side('target', to)]),
    ];
    this.#isGlossary = shape === 'terms' || shape === 'names';
    const [first, second] = this.#sides;
    // Between two regions of one language, most rows rightly stay as they are.
    const mayBeEqual = first?.language.language === second?.language.language;
    this.#off = new Set<CleaningRule>([
      ...keep,
      ...(mayBeEqual ? (['untranslated'] as const) : []),
      ...(shape === 'names' ? (['wrongLanguage'] as const) : []),
    ]);
  }

  check(row: Row): Drop | undefined {
    const drop = this.#judge(row);
    if (drop) this.#dropped[drop.reason] = (this.#dropped[drop.reason] ?? 0) + 1;
    return drop;
  }

  /** Findings on the rows checked so far. It runs the language identifier, so ask once a file, not once a row. */
  notes(): Note[] {
    const notes = [...this.#languageNotes(), ...this.#sides.flatMap((side) => this.#scriptNotes(side))];
    const { mixedScript, garbled } = this.#dropped;
    if (mixedScript) {
      const message = `${rows(mixedScript)} in another script than the language's. Import such text into a direction of its own.`;
      notes.push({ kind: 'mixedScript', isFatal: false, message });
    }
    if (garbled) {
      const message = `${rows(garbled)} garbled by a wrong encoding. Export the file again from where the text is still whole.`;
      notes.push({ kind: 'garbled', isFatal: false, message });
    }
    return notes;
  }

  #judge(row: Row): Drop | undefined {
    const cells: Cell[] = [];
    for (const side of this.#sides) {
      if (side.name === 'target' && row.status === 'keep') continue;
      const text = withoutMarkers(row[side.name], side.name === 'source' ? row.sourceCodes : row.targetCodes);
      if (!VISIBLE.test(text)) return { reason: 'empty', detail: `The ${side.name} is empty.` };
      cells.push({ side, text, prose: proseOf(text), other: '' });
    }
    const [first, second] = cells as [Cell, Cell?];
    if (second) [first.other, second.other] = [second.text, first.text];

    // Help on spreadsheets has such a value on both sides.
    const failed = cells.find(({ text, other }) => FORMULA_ERROR.test(text) && !other.includes('#'));
    if (failed) return { reason: 'empty', detail: `The ${failed.side.name} is only a formula's error.` };
    const garbled = this.#each('garbled', cells, ({ side, prose, other }) =>
      side.garbling.find(prose, other),
    );
    if (garbled) return garbled;
    const isCopy = second !== undefined && isSameText(first.text, second.text);
    if (this.#isGlossary) {
      // A term may be a number, a name in any script, or the same in both languages.
      if (!isCopy) for (const { side, prose } of cells) side.observe(prose);
      return undefined;
    }
    return (
      this.#each('noWords', cells, ({ prose }) => (LETTER.test(prose) ? undefined : 'has no words')) ??
      (isCopy && !this.#off.has('untranslated') && !IDENTIFIER.test(first.prose.trim())
        ? { reason: 'untranslated', detail: 'The target is the same as the source.' }
        : undefined) ??
      this.#each('length', cells, ({ text }) =>
        text.length > MAX_CHARACTERS ? `has ${text.length} characters, over ${MAX_CHARACTERS}` : undefined,
      ) ??
      this.#language(cells) ??
      (second && this.#lengthRatio(first.text, second.text))
    );
  }

  #each(reason: Drop['reason'], cells: Cell[], find: (cell: Cell) => string | undefined): Drop | undefined {
    if (this.#off.has(reason)) return undefined;
    for (const cell of cells) {
      const fault = find(cell);
      if (fault) return { reason, detail: `The ${cell.side.name} ${fault}.` };
    }
    return undefined;
  }

  #language(cells: Cell[]): Drop | undefined {
    let drop: Drop | undefined;
    for (const { side, prose, other } of cells) {
      const fault = side.scripts.find(prose, other);
      if (fault?.reason !== 'mixedScript') side.observe(prose);
      if (fault && !this.#off.has(fault.reason)) {
        drop ??= { reason: fault.reason, detail: `The ${side.name} ${fault.detail}.` };
      }
    }
    return (
      drop ??
      this.#each('wrongLanguage', cells, ({ side, prose, other }) => {
        const found = side.language.instead(prose, other);
        return found && `is in ${nameOf(found)}, not ${nameOf(side.tag)}`;
      })
    );
  }

  #lengthRatio(source: string, target: string): Drop | undefined {
    if (this.#off.has('lengthRatio')) return undefined;
    const ratio =
      (weightedLength(target.trim()) + RATIO_SLACK) / (weightedLength(source.trim()) + RATIO_SLACK);
    if (ratio <= MAX_LENGTH_RATIO && ratio >= 1 / MAX_LENGTH_RATIO) return undefined;
    return {
      reason: 'lengthRatio',
      detail: `The source has ${source.length} characters and the target ${target.length}.`,
    };
  }

  #languageNotes(): Note[] {
    if (this.#off.has('wrongLanguage')) return [];
    const wrong = this.#sides.flatMap((side) => {
      const found = side.languageInstead();
      return found === undefined ? [] : [{ side, found }];
    });
    const [source, target] = wrong;
    if (!source) return [];
    if (
      target &&
      areKin(source.found, target.side.language.language) &&
      areKin(target.found, source.side.language.language)
    ) {
      const message =
        `The languages look swapped: the sources are in ${nameOf(target.side.tag)} and the targets in ${nameOf(source.side.tag)}. ` +
        'Swap --from and --to or, for a table, give --columns 2,1.';
      return [{ kind: 'swapped', isFatal: true, message }];
    }
    const causes = wrong.map(
      ({ side, found }) => `the ${side.name}s are in ${nameOf(found)}, not ${nameOf(side.tag)}`,
    );
    const message = `By their words, ${causes.join(', and ')}. Check --from, --to and --columns, or give --keep wrongLanguage.`;
    return [{ kind: 'otherLanguage', isFatal: true, message }];
  }

  #scriptNotes({ name, tag, scripts }: Side): Note[] {
    const { Latin, Cyrillic } = scripts.rows;
    if (Latin === 0 || Cyrillic === 0 || this.#off.has('mixedScript')) return [];
    const message =
      `${Latin} of the ${name}s are in Latin script and ${Cyrillic} in Cyrillic, and a model should learn one. ` +
      `Name it, as in ${tag}-Latn or ${tag}-Cyrl, and the other rows are dropped.`;
    return [{ kind: 'twoScripts', isFatal: true, message }];
  }
}

/** Spacing aside. */
function isSameText(a: string, b: string): boolean {
  const first = (text: string): string | undefined => text.trimStart()[0];
  return first(a) === first(b) && a.replaceAll(/\s+/g, '') === b.replaceAll(/\s+/g, '');
}

function rows(count: number): string {
  return count === 1 ? '1 row is' : `${count} rows are`;
}

const LANGUAGE_NAMES = new Intl.DisplayNames('en', { type: 'language' });

function nameOf(tag: string): string {
  return LANGUAGE_NAMES.of(tag) ?? tag;
}
