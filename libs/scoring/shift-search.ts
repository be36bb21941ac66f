import { type Alignment, EditTable } from './edit-table.js';

// The limits of tercom, and sacreBLEU's cap on the shifts tried for one segment.
const MAX_SHIFT_WORDS = 10;
const MAX_SHIFT_DISTANCE = 50;
const MAX_TRIALS = 1000;

/** Moves `length` words at `start` to just before the word at `target`. */
interface Shift {
  start: number;
  length: number;
  target: number;
}

/** The words that a shift changes, in their new order. */
interface Reordering {
  start: number;
  words: number[];
}

/** Insertions, deletions, substitutions and shifts, by tercom's greedy search: the best shift, until none helps. */
export function countEdits(hypothesis: readonly number[], reference: readonly number[]): number {
  if (hypothesis.length === 0 || reference.length === 0) return hypothesis.length + reference.length;
  const words = [...hypothesis];
  const table = new EditTable(words.length, reference);
  table.update(words, 0, words.length);
  for (let shifts = 0, trials = 0; ; shifts++) {
    const alignment = table.align(words);
    const candidates = findShifts(words, reference, alignment, MAX_TRIALS - trials);
    trials += candidates.length;
    const best =
      trials < MAX_TRIALS ? bestReordering(words, candidates, table, alignment.distance) : undefined;
    if (!best) return shifts + alignment.distance;
    best.words.forEach((word, index) => (words[best.start + index] = word));
    table.update(words, best.start, best.start + best.words.length);
  }
}

/** Runs of words that also stand in the reference and are misaligned on both sides, with each place to try. */
function findShifts(
  words: number[],
  reference: readonly number[],
  alignment: Alignment,
  limit: number,
): Shift[] {
  const { positions, hypothesisWrong, referenceWrong } = alignment;
  const shifts: Shift[] = [];
  for (let start = 0; start < words.length && shifts.length < limit; start++) {
    const last = Math.min(reference.length - 1, start + MAX_SHIFT_DISTANCE);
    for (let match = Math.max(0, start - MAX_SHIFT_DISTANCE); match <= last; match++) {
      const longest = Math.min(MAX_SHIFT_WORDS, words.length - start, reference.length - match);
      let wrongHere = false;
      let wrongThere = false;
      for (
        let length = 1;
        length <= longest && words[start + length - 1] === reference[match + length - 1];
        length++
      ) {
        wrongHere ||= hypothesisWrong[start + length - 1]!;
        wrongThere ||= referenceWrong[match + length - 1]!;
        const inPlace = start < positions[match]! && positions[match]! <= start + length;
        if (!wrongHere || !wrongThere || inPlace) continue;
        for (let column = match - 1, previous = -1; column < match + length; column++) {
          const target = column < 0 ? 0 : positions[column]!;
          if (target !== previous) shifts.push({ start, length, target });
          previous = target;
        }
      }
    }
  }
  return shifts;
}

/** The greatest gain, if any gains. Ties go to the longest run, then the earliest, then the earliest target. */
function bestReordering(
  words: number[],
  shifts: Shift[],
  table: EditTable,
  distance: number,
): Reordering | undefined {
  let best: Reordering | undefined;
  let bestDistance = distance;
  for (const shift of shifts.sort(
    (a, b) => b.length - a.length || a.start - b.start || a.target - b.target,
  )) {
    const reordering = reorder(words, shift);
    const trial = table.distanceWith(reordering.start, reordering.words);
    if (trial < bestDistance) [best, bestDistance] = [reordering, trial];
  }
  return best;
}

function reorder(words: number[], { start, length, target }: Shift): Reordering {
  const end = start + length;
  const run = words.slice(start, end);
  if (target < start) return { start: target, words: run.concat(words.slice(target, start)) };
  // A target within the run counts positions as if the run were already taken out.
  return { start, words: words.slice(end, target > end ? target : target + length).concat(run) };
}
