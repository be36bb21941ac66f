import type { Compute } from '../compute/jobs.js';
import type { Languages, Pair } from '../foundation/pairs.js';
import type { Supervision } from '../foundation/progress.js';
import type { ModelFiles } from '../models/model-files.js';
import { PairWindow } from './pair-window.js';

export interface PlacedPair extends Pair {
  position: number;
}

export interface Misaligned {
  position: number;
  /** The cause, in words for the user. */
  detail: string;
}

export interface MisalignmentSearch extends Languages {
  compute: Pick<Compute, 'scorePairs'>;
  model: ModelFiles;
  /** The pairs in their file's order, in pages of any size. */
  pages: AsyncIterable<readonly PlacedPair[]>;
  /** How many pairs `pages` holds. */
  total: number;
  /** Called with each batch of finds, all from pages that have been read. */
  onFound: (found: Misaligned[]) => Promise<void>;
}

/** Up to this many pairs, every one is checked. Of more, about this many are probed. */
export const FULL_CHECK_PAIRS = 10_000;
/** Pairs that a probed file may have checked on top, round the probes that fail. */
const FOLLOW_UP_PAIRS = 20_000;
/** Rows on either side of a failing pair that are checked next. */
const REACH = 4;
const WINDOW_PAIRS = 1000;

/** Nats a token. A target that is likelier than this needs no contrast. */
const LOW_SCORE = -2;
/** Nats a token by which a pair's own source must explain its target better than an unrelated source does. */
const MIN_GAIN = { usual: 1, inRun: 1.5, shortAndAlone: 0.5 };
/** Headings and buttons are often translated freely. */
const SHORT_TOKENS = 12;
/** A lone word has too many right translations to be judged without its neighbours. */
const WORD_TOKENS = 4;
/** When this share of a window fails, the model may be the one at fault. */
const SUSPICIOUS_SHARE = 0.2;

/** `gain` is infinite for a pair that passed without a contrast. */
interface Finding {
  gain: number;
  tokens: number;
}

const CLEAR: Finding = { gain: Infinity, tokens: 0 };

/** By index in the window; null for a pair that the model cannot judge. */
type Findings = Map<number, Finding | null>;
type Score = (pairs: Pair[]) => ReturnType<Compute['scorePairs']>;

/**
 * Finds pairs whose target the base model finds unlikely, and hardly likelier than under an unrelated source.
 * `unchecked` pairs were passed over in a large file, or are beyond the model; they are never reported.
 */
export async function findMisaligned(
  { compute, model, from, to, pages, total, onFound }: MisalignmentSearch,
  { signal, onProgress }: Supervision = {},
): Promise<{ unchecked: number }> {
  const score: Score = (pairs) => compute.scorePairs({ model, from, to, pairs }, { signal });
  const stride = Math.ceil(total / FULL_CHECK_PAIRS);
  let [done, unchecked, followUps] = [0, 0, FOLLOW_UP_PAIRS];
  const report = () => onProgress?.({ stage: 'Checking the alignment', done, total, unit: 'segments' });
  report();
  for await (const pairs of inWindows(pages, Math.ceil(total / Math.ceil(total / WINDOW_PAIRS)))) {
    const window = new PairWindow(pairs);
    const findings: Findings = new Map();
    // Misalignment comes in runs, so the check spreads from each failure until the run ends.
    for (let next = window.probes(stride); next.length > 0; followUps -= next.length) {
      await examine(window, next, score, findings);
      const failed = next.filter((index) => fails(findings.get(index)));
      const near = new Set(failed.flatMap((index) => window.neighbours(index, REACH)));
      next = [...near].filter((index) => !findings.has(index)).slice(0, followUps);
    }

    const judged = [...findings.keys()].filter((index) => findings.get(index)).sort((a, b) => a - b);
    const found = judged.filter((index) => isMisaligned(window, findings, index));
    const isModelAtFault = found.length >= SUSPICIOUS_SHARE * judged.length && window.lengthsAgree(found);
    unchecked += pairs.length - judged.length + (isModelAtFault ? found.length : 0);
    if (!isModelAtFault && found.length > 0) {
      const detail = 'The target fits its source hardly better than it fits an unrelated one.';
      await onFound(found.map((index) => ({ position: pairs[index]!.position, detail })));
    }
    done += pairs.length;
    report();
  }
  return { unchecked };
}

async function examine(
  window: PairWindow,
  indices: number[],
  score: Score,
  findings: Findings,
): Promise<void> {
  for (const index of indices) findings.set(index, window.isClearlyAligned(index) ? CLEAR : null);
  const open = indices.filter((index) => !findings.get(index));
  const scores = await score(open.map((index) => window.pair(index)));
  const low = open.flatMap((index, at) => {
    const own = scores[at];
    if (own && own.mean >= LOW_SCORE) findings.set(index, CLEAR);
    const source = own && own.mean < LOW_SCORE ? window.unrelatedSource(index) : undefined;
    return own && source !== undefined ? [{ index, own, source }] : [];
  });
  const contrasts = await score(low.map(({ index, source }) => ({ ...window.pair(index), source })));
  for (const [at, { index, own }] of low.entries()) {
    const contrast = contrasts[at];
    if (contrast) findings.set(index, { gain: own.mean - contrast.mean, tokens: own.tokens });
  }
}

function fails(finding: Finding | null | undefined): boolean {
  return (finding?.gain ?? Infinity) < MIN_GAIN.usual;
}

function isMisaligned(window: PairWindow, findings: Findings, index: number): boolean {
  const { gain, tokens } = findings.get(index)!;
  const failing = window.neighbours(index, 2).filter((other) => fails(findings.get(other))).length;
  if (failing >= 3) return gain < MIN_GAIN.inRun;
  if (failing > 0 || tokens > SHORT_TOKENS) return gain < MIN_GAIN.usual;
  return tokens > WORD_TOKENS && gain < MIN_GAIN.shortAndAlone;
}

/** The same windows however the pages are cut, so that the result is too. */
async function* inWindows(pages: MisalignmentSearch['pages'], size: number): AsyncIterable<PlacedPair[]> {
  let window: PlacedPair[] = [];
  for await (const page of pages) {
    for (const pair of page) {
      if (window.push(pair) < size) continue;
      yield window;
      window = [];
    }
  }
  if (window.length > 0) yield window;
}
