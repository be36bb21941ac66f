import { InputError } from '../foundation/errors.js';
import { isDraftMark } from './draft-marks.js';
import { LanguageChoice, type Pairing } from './language-choice.js';
import { MAX_SEGMENT_LENGTH } from './limits.js';
import type { FoundRow, ReadOptions, Skip, Unit, Variant } from './units.js';

export interface PlacedUnit extends Unit {
  /** With its path inside an archive, and its sheet. */
  file: string;
}

/** Of a skipped text, enough to find it again. */
const EXCERPT_LENGTH = 1000;

/** Of one concept in a glossary. Its rows grow with the square of this. */
const MAX_VARIANTS = 2000;
const MAX_TERM_ROWS = 10_000;

const NO_TEXT: Variant = { text: '' };

/** Turns the units of one of the user's files into rows, for each wanted direction. */
export class UnitRows {
  private readonly choice: LanguageChoice;
  private isSurveyed = false;
  private hasText = false;

  constructor(
    private readonly name: string,
    private readonly options: ReadOptions,
  ) {
    this.choice = new LanguageChoice(name, options);
  }

  /** The target languages that the file has served, and all that it names. */
  get languages(): { served: ReadonlySet<string | undefined>; found: string[] } {
    return { served: this.choice.served, found: this.choice.found };
  }

  /** The first call needs enough units to show the file's languages. */
  rowsOf(units: readonly PlacedUnit[]): FoundRow[] {
    if (!this.isSurveyed) this.choice.survey(units.filter(isSound));
    this.isSurveyed = true;
    const rows: FoundRow[] = [];
    for (const unit of units) {
      if (isSound(unit)) {
        this.hasText = true;
        const pairings = this.choice.pairingsOf(unit);
        this.checkNamed(unit, pairings);
        for (const pairing of pairings) this.addRows(rows, unit, pairing);
      } else {
        const [source = NO_TEXT, target = NO_TEXT] = unit.variants;
        const skip = unit.skip ?? (source === NO_TEXT ? EMPTY_UNIT : TOO_MANY_TERMS);
        for (const direction of this.choice.directions)
          rows.push(rowOf(unit, direction, source, target, skip));
      }
    }
    return rows;
  }

  /** Refuses a file that has had no unit in the wanted languages. */
  end(): void {
    if (!this.hasText || this.choice.served.size > 0) return;
    const { from, to, shape } = this.options;
    const found = this.choice.found;
    const wanted = [from && `from ${from}`, typeof to === 'object' && `to ${to.join(', ')}`].filter(Boolean);
    if (found.length > 1 || (found.length === 1 && wanted.length > 0)) {
      throw new InputError(
        `${this.name} has no unit ${wanted.join(' ') || 'in two languages'}: it holds ${found.join(', ')}. ` +
          'Check --from and --to or, for a table, give --columns.',
      );
    }
    const what = shape === 'source' || shape === 'names' ? 'source text' : 'translations';
    throw new InputError(`${this.name} holds no ${what}. Text in one language can be read with --as pool.`);
  }

  private checkNamed({ file, line, variants }: PlacedUnit, pairings: Pairing[]): void {
    const { shape } = this.options;
    if (pairings.length < 2 || shape === 'source' || shape === 'names') return;
    const target = variants[pairings[0]!.targets[0] ?? -1];
    if (!target || target.language || target.status === 'keep') return;
    throw new InputError(
      `${file}, line ${line}: the file does not say which language its translations are in. ` +
        'Give one language with --to; for a table, name the languages in a header, or give --columns.',
    );
  }

  private addRows(rows: FoundRow[], unit: PlacedUnit, pairing: Pairing): void {
    const { shape } = this.options;
    const { variants } = unit;
    const source = shape === 'target' ? NO_TEXT : (variants[pairing.sources[0] ?? -1] ?? NO_TEXT);
    const target = shape === 'source' ? NO_TEXT : (variants[pairing.targets[0] ?? -1] ?? NO_TEXT);
    if (!this.choice.isComplete(pairing)) {
      rows.push(rowOf(unit, pairing, source, target, unit.skip ?? missing(unit, pairing)));
    } else if (shape === 'names') {
      for (const at of pairing.sources)
        rows.push({ ...rowOf(unit, pairing, variants[at]!, variants[at]!), status: 'keep' });
    } else if (shape !== 'terms') {
      rows.push(rowOf(unit, pairing, source, target, target.status === 'forbidden' ? FORBIDDEN : undefined));
    } else if (pairing.sources.length * pairing.targets.length > MAX_TERM_ROWS) {
      rows.push(rowOf(unit, pairing, source, target, TOO_MANY_TERMS));
    } else {
      // People write a forbidden source term all the same, so it needs its translation too.
      for (const term of pairing.sources.map((at) => variants[at]!)) {
        for (const translation of pairing.targets.map((at) => variants[at]!)) {
          const { status = 'preferred' } = translation;
          rows.push({ ...rowOf(unit, pairing, term, status === 'keep' ? term : translation), status });
        }
      }
    }
  }
}

const EMPTY_UNIT: Skip = { reason: 'unfinished', detail: 'the unit holds no text' };
const FORBIDDEN: Skip = { reason: 'notTranslatable', detail: 'the translation is marked as forbidden' };
const TOO_MANY_TERMS: Skip = { reason: 'tooLong', detail: 'the unit holds too many terms or languages' };

function isSound({ variants, skip }: Unit): boolean {
  return variants.length > 0 && variants.length <= MAX_VARIANTS && skip?.reason !== 'malformed';
}

function missing({ variants }: Unit, { from, to, sources }: Pairing): Skip {
  if (sources.length === variants.length)
    return { reason: 'unfinished', detail: 'the unit has no translation' };
  const language = sources.length === 0 ? from : to;
  return { reason: 'otherLanguages', detail: `the unit has no text in ${language ?? 'the wanted language'}` };
}

function rowOf(
  unit: PlacedUnit,
  { from, to }: Pairing,
  source: Variant,
  target: Variant,
  skip = unit.skip ?? faultOf(source) ?? faultOf(target),
): FoundRow {
  const row: FoundRow = { file: unit.file, line: unit.line, source: source.text, target: target.text };
  if (from) row.from = from;
  if (to) row.to = to;
  if (unit.id !== undefined) row.id = unit.id;
  if (skip && isDraftMark(skip))
    skip = faultOf({ text: source.text }) ?? faultOf({ text: target.text }) ?? skip;
  // A draft stays whole, as it may turn out to be an order's, and to have been edited.
  if (skip && !isDraftMark(skip))
    return Object.assign(row, { source: excerpt(source.text), target: excerpt(target.text), skip });
  if (skip) row.skip = skip;
  if (source.codes) row.sourceCodes = source.codes;
  if (target.codes) row.targetCodes = target.codes;
  const changedAt = target.changedAt ?? unit.changedAt;
  if (changedAt) row.changedAt = changedAt;
  if (unit.note) row.note = unit.note;
  return row;
}

function faultOf({ text, skip }: Variant): Skip | undefined {
  if (skip) return skip;
  if (text.length > MAX_SEGMENT_LENGTH) {
    const [length, limit] = [text.length, MAX_SEGMENT_LENGTH].map((count) => count.toLocaleString('en'));
    return { reason: 'tooLong', detail: `a text has ${length} characters, and the limit is ${limit}` };
  }
  return text.includes('\0') ? { reason: 'malformed', detail: 'a text holds a NUL character' } : undefined;
}

function excerpt(text: string): string {
  const start = text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text;
  return start.replaceAll(/[\0\p{Cs}]/gu, '\uFFFD');
}
