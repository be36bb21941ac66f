import { primaryLanguage } from '../foundation/pairs.js';
import type { Tokenizer } from '../models/tokenizer.js';
import type { Glossary } from '../terms/glossary.js';
import { plainCase, shout } from '../text/capitals.js';
import { middleGap } from '../text/clauses.js';
import { raiseInitial } from '../text/folding.js';
import { compareLiterals, hasOrdinaryWords, type Literal } from '../text/literals.js';
import { cut, edit, type Edit, overlaps, type Passage, peel, type Span } from '../text/passage.js';
import { isTooShort, withClosingMark, withoutEntities } from '../text/soundness.js';
import { type Masked, unmask } from '../text/stand-ins.js';
import { sourceCopy } from './model-copy.js';
import { toPhrase } from './phrase-steering.js';
import { precedentCopy } from './precedent-copy.js';
import type { Precedent } from './recall.js';
import { join, kept, type Rendering, verbatim, warned, WARNINGS } from './rendering.js';
import type { Searches } from './searches.js';
import { Terminology, type Wanted } from './terminology.js';

/** A model tends to finish a `fragment` of a sentence with a full stop, which is taken off again. */
type Extent = 'sentence' | 'fragment';

/** One try at a passage. Each later try leaves less to the model. */
interface Try {
  extent: Extent;
  precedent?: Precedent;
  /** The sources of terms whose targets are written into the model's input. */
  hinted?: ReadonlySet<string>;
  /** Whether the search is steered to the stand-ins. */
  insists?: boolean;
  /** Set on the halves of a sentence that came out too short. */
  isHalved?: boolean;
}

const SPAN_WITH_PUNCTUATION = /[("'“‘[*]{0,4}\uFFFC[^\p{L}\p{N}]*/gu;
export const STATS: Record<string, number> = {};
const count = (name: string) => (STATS[name] = (STATS[name] ?? 0) + 1);

/** Translates sentences, checks what comes back, and tries again where something is lost. */
export class SentenceRenderer {
  constructor(
    private readonly tokenizer: Tokenizer,
    private readonly searches: Searches,
    private readonly glossary: Glossary,
  ) {}

  async render(sentence: Passage, precedent?: Precedent): Promise<Rendering> {
    const { isShouted, shouts } = plainCase(sentence.skeleton, this.tokenizer.lexicons.source.isCommon);
    const { matches } = new Terminology(this.glossary, this.tokenizer, sentence);
    const free = shouts.filter((range) => !overlaps(range, matches.filter(({terms}) => terms.some(({status}) => status === 'keep'))));
    const marked = edit(sentence, free.flatMap(({ start, end }) => [shoutTag(start, 'open'), shoutTag(end, 'close')]));
    count('sentences');
    const rendering = await this.#passage(marked, { extent: 'sentence', precedent });
    return { ...rendering, passage: restoreCapitals(rendering.passage, isShouted, sentence) };
  }

  async #passage(passage: Passage, attempt: Try): Promise<Rendering> {
    const [before, core, after] = peel(passage);
    return join([verbatim(before), this.#core(core, attempt), verbatim(after)]);
  }

  async #core(core: Passage, attempt: Try): Promise<Rendering> {
    const terms = new Terminology(this.glossary, this.tokenizer, core);
    const settled = terms.settled();
    if (settled.length > 0) return this.#passage(edit(core, settled), attempt);
    if (!hasOrdinaryWords(core.skeleton) && terms.wanted.length === 0) {
      const isUnreadable = attempt.extent === 'sentence' && core.spans.some((span) => span.isWords);
      return isUnreadable ? kept(core, WARNINGS.unreadable) : verbatim(core);
    }

    const isHinted = ({ terms: [term] }: Wanted): boolean => !!process.env.HINT || (attempt.hinted?.has(term!.source) ?? false);
    const shown = edit(core, terms.wanted.filter(isHinted).map((term) => terms.hint(term)));
    const masked = sourceCopy(this.tokenizer, shown);
    const precedent = attempt.precedent && precedentCopy(this.tokenizer, attempt.precedent, core, masked);
    const goals = [...terms.goals(), ...(attempt.insists ? standInGoals(masked) : [])];
    const output = await this.searches.run({ input: masked.text, goals, precedent });
    if (output === 'too long') return this.#inHalves(core, terms, attempt);
    if (!output) return kept(core, WARNINGS.untranslated);

    const { logProbability, tokens } = output;
    const passage = unmask(this.#tidy(output.text, masked, attempt), masked);
    if (!passage) {
      count(attempt.insists ? 'piecewise' : 'insist');
      return attempt.insists ? this.#betweenSpans(core, attempt) : this.#core(core, { ...attempt, insists: true });
    }
    const match = precedent && attempt.precedent?.similarity;
    const rendering: Rendering = { passage, logProbability, tokens, warnings: [], ...(match && { match }) };

    const { missing, hasForbidden } = terms.check(passage);
    if (missing.length > 0) {
      count(missing.some(isHinted) ? 'pin' : 'hint');
      const hinted = new Set([...(attempt.hinted ?? []), ...missing.map(({ terms: [term] }) => term!.source)]);
      return this.#passage(edit(core, missing.filter(isHinted).map((term) => terms.pin(term))), { ...attempt, hinted });
    }
    const { lost, added } = compareLiterals(core.skeleton, passage.skeleton);
    const astray = lost.filter((literal) => !overlaps(literal, terms.wanted));
    if (astray.length > 0) {
      count('literal');
      if (process.env.SHOW) console.log('LIT', astray.map((one) => one.key), core.skeleton, '|', passage.skeleton);
      return this.#passage(edit(core, astray.map((literal) => pinLiteral(core, literal))), attempt);
    }
    if (attempt.precedent && added.some(({ key }) => precedent?.stale.includes(key))) {
      count('stale');
      return this.#core(core, { ...attempt, precedent: undefined });
    }
    const checked = hasForbidden ? warned(rendering, WARNINGS.forbidden) : rendering;
    return isTooShort(masked.text, output.text) ? this.#lengthened(core, terms, attempt, checked) : checked;
  }

  #tidy(output: string, masked: Masked, { extent }: Try): string {
    const text = raiseInitial(withoutEntities(output), masked.text, this.tokenizer.writes);
    if (extent === 'fragment' && !masked.text.endsWith('.')) return text.replace(/(?<=[^.])\.$/, '');
    return withClosingMark(masked.text, text, primaryLanguage(this.tokenizer.languages.to));
  }

  /** A clause that the model drops from a whole sentence, it translates when given less at a time. */
  async #lengthened(core: Passage, terms: Terminology, attempt: Try, short: Rendering): Promise<Rendering> {
    if (attempt.isHalved) return short;
    count('short');
    const halves = await this.#inHalves(core, terms, { ...attempt, isHalved: true });
    if (process.env.SHOW) console.log('SHORT', core.skeleton, '\n ', short.passage.skeleton, '\n ', halves.passage.skeleton);
    const gained = halves.passage.skeleton.length - short.passage.skeleton.length;
    const best = gained > 0.2 * core.skeleton.length && halves.warnings.length === 0 ? halves : short;
    return isTooShort(core.skeleton, best.passage.skeleton.repeat(1) + best.passage.skeleton.slice(0, best.passage.skeleton.length / 2)) ? warned(best, WARNINGS.short) : best;
  }

  #inHalves(core: Passage, terms: Terminology, attempt: Try): Promise<Rendering> {
    const { start, end } = middleGap(core.skeleton, terms.matches);
    const [left, gap, right] = cut(core, [start, end]) as [Passage, Passage, Passage];
    return join([this.#passage(left, { ...attempt, extent: 'fragment' }), verbatim(gap), this.#passage(right, attempt)]);
  }

  /** The last resort, which cannot lose a span because the model sees none. */
  async #betweenSpans(core: Passage, { extent }: Try): Promise<Rendering> {
    const runs = [...core.skeleton.matchAll(SPAN_WITH_PUNCTUATION)];
    if (runs.length === 0) return kept(core, WARNINGS.untranslated);
    const pieces = cut(core, runs.flatMap(({ 0: run, index }) => [index, index + run.length]));
    const renderings = pieces.map((piece, place) =>
      this.#passage(piece, { extent: place < pieces.length - 1 ? 'fragment' : extent }),
    );
    return warned(await join(renderings), WARNINGS.piecewise);
  }
}

function standInGoals({ slots }: Masked) {
  return slots.map(({ standIn }) => ({ phrases: [toPhrase(standIn, ({ length }) => length)], times: 1 }));
}

function pinLiteral({ skeleton }: Passage, { start, end }: Literal): Edit {
  return { start, end, span: { text: skeleton.slice(start, end), role: 'atom' } };
}

/** The model carries these as it does any tags, and so shows where the words went. */
function shoutTag(offset: number, role: Span['role']): Edit {
  return { start: offset, end: offset, span: { text: '', role, isShout: true } };
}

function restoreCapitals(translation: Passage, isShouted: boolean, source: Passage): Passage {
  if (isShouted) return { ...translation, skeleton: shout(translation.skeleton, source.skeleton) };
  if (!translation.spans.some(({ isShout }) => isShout)) return translation;
  let isInside = false;
  const parts = translation.skeleton.split(/(?<=[\uFFFB\uFFFC])/).map((part, index) => {
    const text = isInside ? shout(part, '') : part;
    const span = translation.spans[index];
    if (span?.isShout) isInside = span.role === 'open';
    return text;
  });
  return { ...translation, skeleton: parts.join('') };
}
