import type { ImportRequest } from '../../libs/contracts/corpora.js';
import type { ReadOptions } from '../../libs/formats/units.js';
import { InputError } from '../../libs/foundation/errors.js';
import { regionsDiffer, sameScript, takesLanguage } from '../../libs/foundation/languages.js';
import { primaryLanguage, type Languages } from '../../libs/foundation/pairs.js';
import { describeDirections } from '../../libs/store/direction-repository.js';

/** A language pair as the files of an import spell it. */
export interface Spelling extends Languages {
  files: ReadonlySet<string>;
}

export function sameLanguages(first: Languages, second: Languages): boolean {
  return first.from === second.from && first.to === second.to;
}

/** Works out an import's directions from its request, from its files, and from those that the domain has. */
export class ImportLanguages {
  readonly #domain: string;
  readonly #from: string | undefined;
  /** A bare language stands for the domain's only variant of it. */
  readonly #to: readonly string[] | 'all' | undefined;
  readonly #existing: readonly Languages[];

  constructor(
    { domain, from, to }: Pick<ImportRequest, 'domain' | 'from' | 'to'>,
    existing: readonly Languages[],
  ) {
    this.#domain = domain;
    this.#from = from;
    this.#existing = existing.filter((one) => from === undefined || takesLanguage(from, one.from));
    this.#to = Array.isArray(to) ? [...new Set(to.map((tag) => this.#spelled(tag)))] : to;
    if (from !== undefined && this.targets.includes(from)) {
      throw new InputError(`--from and --to are both ${from}. Give two different languages.`);
    }
  }

  /** Those that the request names. */
  get targets(): readonly string[] {
    return typeof this.#to === 'object' ? this.#to : [];
  }

  /** The directions that are certain before any file is read. */
  named(): Languages[] {
    const { from, to } = this.toRead('pairs', []);
    if (from === undefined || typeof to !== 'object') return [];
    return this.settle(to.map((target) => ({ from, to: target, files: new Set() })));
  }

  /** What to ask the reader for, once the import's earlier files have given rows in the directions `seen`. */
  toRead(shape: ReadOptions['shape'], seen: readonly Languages[]): Pick<ReadOptions, 'from' | 'to'> {
    const known = seen.length > 0 ? seen : this.#existing;
    const wanted = known.filter(({ to }) => this.targets.includes(to));
    const sources = [...new Set((wanted.length > 0 ? wanted : known).map(({ from }) => from))];
    const from =
      this.#from ?? (sources.length === 1 && !this.targets.includes(sources[0]!) ? sources[0] : undefined);
    const targets = [...new Set(known.map(({ to }) => to))];
    if (this.#to === undefined) return { from, to: targets.length === 1 ? targets : undefined };
    const namesNoTarget = shape === 'source' || shape === 'names';
    const followsKnown = this.#to === 'all' && targets.length > 0 && (seen.length > 0 || namesNoTarget);
    return { from, to: followsKnown ? targets : this.#to };
  }

  /** The direction for each spelling. Rows in `de-DE` join a direction `de`; `pt-BR` and `pt-PT` stay apart. */
  settle(spellings: readonly Spelling[]): Languages[] {
    const directions = [...this.#existing];
    const settled = new Map<Spelling, Languages>();
    const length = ({ from, to }: Languages) => from.length + to.length;
    // The plainest first, so that the others can join it.
    for (const spelling of spellings.toSorted((first, second) => length(first) - length(second))) {
      const isExact =
        this.targets.includes(spelling.to) || spellings.some((other) => areRivals(spelling, other));
      const fitting = directions.filter(
        ({ from, to }) =>
          joins(spelling.from, from) && (isExact ? to === spelling.to : joins(spelling.to, to)),
      );
      const exact =
        fitting.find((one) => sameLanguages(one, spelling)) ?? fitting.find(({ to }) => to === spelling.to);
      if (!exact && fitting.length > 1) throw this.#ambiguous(spelling.to, fitting);
      const { from, to } = exact ?? fitting[0] ?? spelling;
      if (from === to)
        throw new InputError(`Both sides are in ${from}. Give two languages with --from and --to.`);
      if (fitting.length === 0) directions.push({ from, to });
      settled.set(spelling, { from, to });
    }
    return spellings.map((spelling) => settled.get(spelling)!);
  }

  /** For a file whose rows have no direction. */
  unnamed(file: string): InputError {
    const has =
      this.#existing.length > 0 ? `, and ${this.#domain} has ${describeDirections(this.#existing)}` : '';
    return new InputError(`${file} does not name both its languages${has}. Give --from and --to.`);
  }

  #spelled(tag: string): string {
    if (tag !== primaryLanguage(tag) || this.#existing.some(({ to }) => to === tag)) return tag;
    const variants = this.#existing.filter(({ to }) => takesLanguage(tag, to));
    if (new Set(variants.map(({ to }) => to)).size > 1) throw this.#ambiguous(tag, variants);
    return variants[0]?.to ?? tag;
  }

  #ambiguous(tag: string, fitting: readonly Languages[]): InputError {
    return new InputError(
      `Text in ${tag} fits several directions of ${this.#domain}: ${describeDirections(fitting)}. ` +
        'Choose with --from and --to.',
    );
  }
}

function joins(found: string, direction: string): boolean {
  return takesLanguage(direction, found) && sameScript(direction, found);
}

/** Two variants of one language that the import itself tells apart. */
function areRivals(first: Spelling, second: Spelling): boolean {
  if (first.to === second.to || primaryLanguage(first.to) !== primaryLanguage(second.to)) return false;
  return regionsDiffer(first.to, second.to) || [...first.files].some((file) => second.files.has(file));
}
