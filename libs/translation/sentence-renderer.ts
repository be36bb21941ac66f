import { primaryLanguage } from '../foundation/pairs.js';
import type { Tokenizer } from '../models/tokenizer.js';
import type { Glossary } from '../terms/glossary.js';
import { plainCase } from '../text/capitals.js';
import { middleGap } from '../text/clauses.js';
import { elide } from '../text/elision.js';
import { raiseInitial } from '../text/folding.js';
import { compareLiterals } from '../text/literal-check.js';
import { hasOrdinaryWords } from '../text/literals.js';
import { matchWords } from '../text/matching.js';
import { localise, notationOf, NUMBER } from '../text/numbers.js';
import { cut, edit, overlaps, type Passage, peel } from '../text/passage.js';
import { markShouts, restoreShouts } from '../text/shouts.js';
import { shortfall, withClosingMark, withClosingQuote, withoutEntities } from '../text/soundness.js';
import { type Masked, unmask } from '../text/stand-ins.js';
import { hasEmptiedPair } from '../text/word-tags.js';
import { sourceCopy } from './model-copy.js';
import type { Goal } from './phrase-steering.js';
import { toPhrase } from './phrase.js';
import { inPieces } from './piecewise.js';
import { precedentCopy, type PrecedentCopy } from './precedent-copy.js';
import type { Precedent } from './recall.js';
import { join, kept, type Rendering, verbatim, warned, WARNINGS } from './rendering.js';
import type { Searches } from './searches.js';
import { Terminology, type Wanted } from './terminology.js';

/** One try at a passage. Each later try leaves less to the model. */
interface Try {
  /** A model tends to finish a `fragment` of a sentence with a full stop, which is taken off again. */
  extent: 'sentence' | 'fragment';
  precedent?: Precedent;
  /** The terms, by their source, whose targets are written into the model's input. */
  hinted?: ReadonlySet<string>;
  /** The words of the translation that lacked them. */
  earlier?: readonly string[];
  /** Whether the search is steered to the stand-ins. */
  insists?: boolean;
  /** Numbers that an earlier try made up. */
  invented?: readonly string[];
}

/** What a try gave, with every span in place. */
interface Draft {
  rendering: Rendering;
  /** The characters of the source that it seems to leave out. */
  lack: number;
  precedent?: PrecedentCopy;
}

/** In characters. Less is often an idiom, or a name that has a short form. */
const SHORTEST_CLAUSE = 20;
/** In characters, of what a sentence has and its precedent lacks. Less is often a word of grammar. */
const SHORTEST_ADDITION = 8;

/** Of the words of the try before, which a hint should leave mostly as they were. */
const LEAST_KEPT_SHARE = 0.3;

/** Translates sentences, checks what comes back, and tries again where something is lost. */
export class SentenceRenderer {
  constructor(
    private readonly tokenizer: Tokenizer,
    private readonly searches: Searches,
    private readonly glossary: Glossary,
  ) {}

  async render(sentence: Passage, precedent?: Precedent): Promise<Rendering> {
    const { isShouted, shouts } = plainCase(sentence.skeleton, this.tokenizer.lexicons.source.isCommon);
    const terms = this.#terms(sentence);
    const names = shouts.length > 0 ? terms.settled() : [];
    const marked = markShouts(
      sentence,
      shouts.filter((range) => !overlaps(range, names)),
    );
    const rendering = await this.#passage(marked, {
      extent: isCase(sentence) ? 'fragment' : 'sentence',
      precedent,
    });
    const language = primaryLanguage(this.tokenizer.languages.to);
    const passage = terms.matches.length > 0 ? elide(rendering.passage, language) : rendering.passage;
    return { ...rendering, passage: restoreShouts(passage, sentence, isShouted) };
  }

  #terms(passage: Passage): Terminology {
    return new Terminology(this.glossary, this.tokenizer, passage);
  }

  #passage(passage: Passage, attempt: Try): Promise<Rendering> {
    const [before, core, after] = peel(passage);
    return join([verbatim(before), this.#core(core, attempt), verbatim(after)]);
  }

  async #core(core: Passage, attempt: Try): Promise<Rendering> {
    const terms = this.#terms(core);
    const settled = terms.settled();
    if (settled.length > 0) return this.#passage(edit(core, settled), attempt);
    if (!hasOrdinaryWords(core.skeleton) && terms.wanted.length === 0) {
      if (attempt.extent === 'fragment') return verbatim(this.#localised(core));
      return core.spans.some((span) => span.isWords) ? kept(core, WARNINGS.unreadable) : verbatim(core);
    }

    const draft = await this.#draft(core, terms, attempt);
    if (draft === 'too long') return this.#inHalves(core, terms, attempt);
    if (draft === 'unusable' || draft === 'spans astray') {
      if (attempt.precedent) return this.#core(core, { ...attempt, precedent: undefined });
      if (draft === 'unusable') return kept(core, WARNINGS.untranslated);
      if (!attempt.insists) return this.#core(core, { ...attempt, insists: true });
      return inPieces(core, (piece, isFragment) =>
        this.#passage(piece, { extent: isFragment ? 'fragment' : attempt.extent }),
      );
    }
    return this.#checked(core, terms, attempt, draft);
  }

  async #draft(
    core: Passage,
    terms: Terminology,
    attempt: Try,
  ): Promise<Draft | 'too long' | 'unusable' | 'spans astray'> {
    const hints = terms.wanted.filter((term) => isHinted(term, attempt)).map((term) => terms.hint(term));
    const masked = sourceCopy(this.tokenizer, edit(core, hints));
    const precedent = attempt.precedent && precedentCopy(this.tokenizer, attempt.precedent, core, masked);
    const goals = [
      ...terms.goals(),
      ...(attempt.insists ? standInGoals(masked) : []),
      ...(attempt.invented ?? []).map(avoiding),
    ];
    const output = await this.searches.run({ input: masked.text, goals, precedent });
    if (output === 'too long' || output === 'unusable') return output;

    const passage = unmask(this.#tidy(output.text, masked, attempt), masked);
    if (!passage || hasEmptiedPair(core, passage)) return 'spans astray';
    const { logProbability, tokens } = output;
    const match = precedent && attempt.precedent?.similarity;
    return {
      rendering: { passage, logProbability, tokens, warnings: [], ...(match && { match }) },
      lack: Math.max(output.overlooked, shortfall(masked.text, output.text)),
      precedent,
    };
  }

  /** A number that no model sees must still read right in its sentence. */
  #localised({ skeleton, spans }: Passage): Passage {
    const { from, to } = this.tokenizer.languages;
    return {
      skeleton: skeleton.replaceAll(NUMBER, (number) => localise(number, notationOf(from), notationOf(to))),
      spans,
    };
  }

  #tidy(output: string, masked: Masked, { extent }: Try): string {
    const text = withClosingQuote(
      masked.text,
      raiseInitial(withoutEntities(output), masked.text, this.tokenizer.writes),
    );
    if (extent === 'fragment' && !masked.text.endsWith('.')) return text.replace(/(?<=[^.])\.$/, '');
    return withClosingMark(masked.text, text, primaryLanguage(this.tokenizer.languages.to));
  }

  async #checked(
    core: Passage,
    terms: Terminology,
    attempt: Try,
    { rendering, lack, precedent }: Draft,
  ): Promise<Rendering> {
    const { lost, added, invented } = compareLiterals(
      core.skeleton,
      rendering.passage.skeleton,
      this.tokenizer.languages,
    );
    if (precedent && (lack >= SHORTEST_ADDITION || added.some((key) => precedent.stale.includes(key)))) {
      return this.#core(core, { ...attempt, precedent: undefined });
    }

    const { missing, hasForbidden } = terms.check(rendering.passage);
    // Words of two languages in its input can derail the model.
    const words = matchWords(rendering.passage.skeleton);
    const { earlier = [] } = attempt;
    const isDerailed =
      earlier.filter((word) => words.includes(word)).length < LEAST_KEPT_SHARE * (earlier.length - 3);
    const pinned = terms.wanted.filter((term) =>
      missing.includes(term)
        ? isHinted(term, attempt) || terms.isOwnTarget(term)
        : isDerailed && isHinted(term, attempt),
    );
    const astray = lost.filter(
      (one) => !overlaps(one, terms.wanted) && !precedent?.reworded.includes(one.text),
    );
    if (missing.length + pinned.length + astray.length > 0) {
      const pins = [
        ...pinned.map((term) => terms.pin(term)),
        ...astray.map(({ text, ...range }) => ({ ...range, span: { text, role: 'atom' as const } })),
      ];
      const hinted = new Set([...(attempt.hinted ?? []), ...missing.map(({ source }) => source)]);
      const again = await this.#passage(edit(core, pins), { ...attempt, hinted, earlier: words });
      return pinned.every((term) => terms.isOwnTarget(term)) ? again : warned(again, WARNINGS.pinned);
    }
    const isInventive =
      invented.length > 0 && !precedent && terms.wanted.every(({ target }) => !/\d/.test(target));
    if (isInventive && !attempt.invented) return this.#core(core, { ...attempt, invented });

    const warnings = [
      ...(hasForbidden ? [WARNINGS.forbidden] : []),
      ...(isInventive ? [WARNINGS.invented] : []),
    ];
    const whole = { ...rendering, warnings };
    if (lack < SHORTEST_CLAUSE) return whole;
    // A clause that the model drops from a whole sentence, it translates when given less at a time.
    const halves = await this.#inHalves(core, terms, attempt);
    const gained = halves.passage.skeleton.length - whole.passage.skeleton.length;
    return gained >= 0.75 * lack && halves.logProbability > -Infinity ? halves : whole;
  }

  #inHalves(core: Passage, terms: Terminology, whole: Try): Promise<Rendering> {
    const attempt = { ...whole, earlier: [] };
    const { start, end } = middleGap(core.skeleton, terms.matches);
    const [left, gap, right] = cut(core, [start, end]) as [Passage, Passage, Passage];
    return join([
      this.#passage(left, { ...attempt, extent: 'fragment' }),
      verbatim(gap),
      this.#passage(right, attempt),
    ]);
  }
}

function isHinted({ source }: Wanted, { hinted }: Try): boolean {
  return hinted?.has(source) ?? false;
}

function standInGoals({ slots }: Masked): Goal[] {
  return slots.map(({ standIn }) => ({
    phrases: [toPhrase(standIn)],
    times: 1,
    sources: [standIn],
  }));
}

function avoiding(number: string): Goal {
  return { phrases: [toPhrase(number)], times: 0, sources: [] };
}

/** The text before or inside a case of an ICU message, which goes on after it. */
function isCase({ spans }: Passage): boolean {
  return spans.some(({ role, isOrdered }) => role === 'break' && isOrdered);
}
