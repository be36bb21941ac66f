import { InputError } from '../foundation/errors.js';
import { canonicalLanguage, regionsDiffer, sameScript, takesLanguage } from '../foundation/languages.js';
import { primaryLanguage } from '../foundation/pairs.js';
import { languageOfName } from './language-names.js';
import { MAX_LANGUAGES } from './limits.js';
import type { ReadOptions, Unit } from './units.js';

/** Which of a unit's variants, by their places in it, serve one direction. Either list may be empty. */
export interface Pairing {
  from?: string;
  to?: string;
  sources: number[];
  targets: number[];
}

/** Canonical, or undefined where the variant names no language. */
type Tags = readonly (string | undefined)[];

const MAX_CACHED_PAIRINGS = 10_000;

/** Finds the wanted directions in the units of one file. The languages in `options` are canonical. */
export class LanguageChoice {
  /** The directions in which some unit has had text, by their target language. */
  readonly served = new Set<string | undefined>();
  /** Canonical tags by the file's spelling; a tag that is no language's stays as it is, in quotes. */
  private readonly spellings = new Map<string, string | undefined>();
  private readonly pairings = new Map<string, Pairing[]>();
  private source: Claim | undefined;
  private readonly targets: Claim[];
  private readonly needsTarget: boolean;

  constructor(
    private readonly name: string,
    private readonly options: ReadOptions,
  ) {
    const { from, to, shape } = options;
    this.source = from === undefined ? undefined : new Claim(from, 'from', name);
    this.targets = typeof to === 'object' ? to.map((tag) => new Claim(tag, 'to', name)) : [];
    this.needsTarget = shape !== 'source' && shape !== 'names';
  }

  get found(): string[] {
    return [...new Set(this.spellings.values())].filter((tag) => tag !== undefined);
  }

  /** The directions as far as they are known, for a unit that has no text to choose from. */
  get directions(): Pairing[] {
    const tags = this.targets.length > 0 ? this.targets.map(({ tag }) => tag) : [undefined];
    return tags.map((to) => ({ from: this.source?.tag, to, sources: [], targets: [] }));
  }

  /** Learns from the first units which languages the file has, and which of them it keeps apart. */
  survey(units: readonly Unit[]): void {
    const kinds = new Map(units.map((unit) => [signatureOf(unit), unit]));
    const surveyed = [...kinds.values()].map((unit) => this.tagsOf(unit));
    for (const tags of surveyed) this.inferSource(tags);
    for (const claim of [this.source, ...this.targets])
      for (const tags of surveyed) claim?.noteNeighbours(tags);
    if (this.needsTarget || this.targets.length > 0) return;
    const others = this.found.filter((tag) => isLanguage(tag) && !this.source?.takes(tag));
    if (this.options.to === 'all' || others.length === 1)
      this.targets.push(...others.map((tag) => new Claim(tag, 'to', this.name)));
  }

  pairingsOf(unit: Unit): Pairing[] {
    const signature = signatureOf(unit);
    let pairings = this.pairings.get(signature);
    if (!pairings) {
      if (this.pairings.size >= MAX_CACHED_PAIRINGS) this.pairings.clear();
      pairings = this.pair(this.tagsOf(unit));
      this.pairings.set(signature, pairings);
      for (const pairing of pairings) if (this.isComplete(pairing)) this.served.add(pairing.to);
    }
    return pairings;
  }

  isComplete({ sources, targets }: Pairing): boolean {
    return (
      (sources.length > 0 || this.options.shape === 'target') && (targets.length > 0 || !this.needsTarget)
    );
  }

  private tagsOf({ variants }: Unit): Tags {
    return variants.map(({ language }) => {
      if (!language || /^und$/i.test(language)) return undefined;
      if (!this.spellings.has(language)) {
        if (this.spellings.size >= MAX_LANGUAGES)
          throw new InputError(
            `${this.name} names more than ${MAX_LANGUAGES} languages. Check its language codes.`,
          );
        const tag = canonicalLanguage(language) ?? languageOfName(language);
        this.spellings.set(language, tag ?? JSON.stringify(language.slice(0, 40)));
      }
      return this.spellings.get(language);
    });
  }

  private inferSource(tags: Tags): void {
    if (this.source || (this.options.shape === 'target' && new Set(tags).size === 1)) return;
    const isTarget = (tag: string) => this.targets.some((claim) => claim.takes(tag));
    const others = tags.filter((tag) => !tag || !isTarget(tag));
    const first =
      others.length > 0 ? others[0] : tags.find((tag) => this.targets.every((claim) => claim.tag !== tag));
    if (isLanguage(first)) this.source = new Claim(first, 'from', this.name, true);
  }

  private pair(tags: Tags): Pairing[] {
    this.inferSource(tags);
    const placesOf = (tag: string | undefined) => tags.flatMap((each, at) => (each === tag ? [at] : []));
    const free = tags.filter(isLanguage).filter((tag) => this.targets.every((claim) => claim.tag !== tag));
    const sourceTag = this.source?.pick(free);
    const others = [...new Set(tags.filter(isLanguage))].filter((tag) => tag !== sourceTag);
    const picks = this.pickTargets(others);
    const unnamed = placesOf(undefined);
    const isLoneTarget = this.options.shape === 'target' && tags.length === 1;
    const isReversed = picks.some(({ tag }) => tag !== undefined && tag === tags[0]);
    const takesUnnamed = !sourceTag && !isLoneTarget && (unnamed[0] === 0 || isReversed);
    const sources = sourceTag ? placesOf(sourceTag) : unnamed.splice(0, takesUnnamed ? 1 : 0);
    const hasNamedTarget = picks.some(({ tag }) => tag);
    return picks.map(({ to, tag }) => ({
      from: this.source?.tag,
      to,
      sources,
      targets: tag ? placesOf(tag) : hasNamedTarget ? [] : unnamed,
    }));
  }

  /** For each direction, its name and the unit's tag that serves it. */
  private pickTargets(tags: string[]): { to?: string; tag?: string }[] {
    const { to } = this.options;
    if (this.needsTarget && to === 'all')
      return tags.length > 0 ? tags.map((tag) => ({ to: tag, tag })) : [{}];
    const isInferred = this.needsTarget && to === undefined;
    if (isInferred && this.targets.length === 0 && tags[0])
      this.targets.push(new Claim(tags[0], 'to', this.name));
    if (this.targets.length === 0) return [{}];
    const picks = this.targets.map((claim) => {
      const isShared = (tag: string) => this.targets.some((other) => other !== claim && other.takes(tag));
      const own = tags.filter((tag) => tag === claim.tag || (this.needsTarget && !isShared(tag)));
      return { to: claim.tag, tag: claim.pick(own) };
    });
    const lacksSource = this.source !== undefined && !this.found.some((tag) => this.source!.takes(tag));
    if (isInferred && !lacksSource && tags.some((tag) => tag !== picks[0]!.tag)) {
      throw new InputError(
        `${this.name} has several target languages: it holds ${this.found.join(', ')}. Choose with --to.`,
      );
    }
    return picks;
  }
}

function signatureOf({ variants }: Unit): string {
  let signature = '';
  for (const { language = '' } of variants) signature += `${language}\0`;
  return signature;
}

function isLanguage(tag: string | undefined): tag is string {
  return tag !== undefined && !tag.startsWith('"');
}

/** One wanted language, and the file's tags that have stood for it. */
class Claim {
  private readonly taken = new Set<string>();
  /** Seen in one unit with the wanted tag itself, so the file means something else by them. */
  private readonly apart = new Set<string | undefined>();

  constructor(
    readonly tag: string,
    private readonly side: 'from' | 'to',
    private readonly fileName: string,
    /** The region was the first unit's, and not the user's choice. */
    private readonly isOfAnyRegion = false,
  ) {}

  takes(tag: string): boolean {
    if (!isLanguage(tag) || this.apart.has(tag)) return false;
    if (takesLanguage(this.tag, tag)) return true;
    return this.isOfAnyRegion && takesLanguage(primaryLanguage(this.tag), tag) && sameScript(this.tag, tag);
  }

  noteNeighbours(tags: Tags): void {
    if (tags.includes(this.tag)) for (const tag of tags) if (tag !== this.tag) this.apart.add(tag);
  }

  pick(tags: string[]): string | undefined {
    this.noteNeighbours(tags);
    const candidates = tags.filter((tag) => this.takes(tag));
    for (const tag of candidates) if (!this.taken.has(tag)) this.take(tag);
    return candidates[0];
  }

  /** A model reads any region of its source language, but must write only one. */
  private take(tag: string): void {
    for (const earlier of this.taken) {
      if (sameScript(earlier, tag) && (this.side === 'from' || !regionsDiffer(earlier, tag))) continue;
      const [one, other] = [earlier, tag].map((each) => (each === this.tag ? withScript(each) : each));
      throw new InputError(
        `${this.fileName} has both ${earlier} and ${tag}, which are kept apart. ` +
          `Choose with --${this.side} ${one} or --${this.side} ${other}.`,
      );
    }
    this.taken.add(tag);
  }
}

function withScript(tag: string): string {
  return new Intl.Locale(tag, { script: new Intl.Locale(tag).maximize().script }).toString();
}
