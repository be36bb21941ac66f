import { inherited } from '../xml/elements.js';
import type { XliffSegment } from './segments.js';

const SDL_CONFIRMED = new Set(['Translated', 'ApprovedTranslation', 'ApprovedSignOff']);
const MEMOQ_CONFIRMED = /Confirmed$|^Proofread$/;
const UNFINISHED_STATE = /^(?:x-)?(?:new$|initial$|needs-|draft|rejected|fuzzy)/;
const FINISHED_STATE = /^(?:translated|reviewed|signed-off|final)$/;
const UNCHECKED_ORIGIN = /fuzzy|rejected|mt-suggestion|leveraged-mt/;

export function isTranslatable({ holder }: XliffSegment): boolean {
  return inherited(holder, 'translate') !== 'no';
}

/** In Trados, memoQ, Phrase or WorldServer. */
export function isLocked({ unit, sdl, worldServer }: XliffSegment): boolean {
  return (
    sdl?.attributes.locked === 'true' ||
    unit.attributes['mq:locked'] === 'locked' ||
    unit.attributes['m:locked'] === 'true' ||
    worldServer?.attributes.lock_status === 'locked'
  );
}

/** Whether a reviewer has accepted the target, so that even an empty one is meant. */
export function isSignedOff(segment: XliffSegment): boolean {
  if (segment.sdl) return segment.sdl.attributes.conf?.startsWith('Approved') ?? false;
  return segment.unit.attributes.approved === 'yes' || /^(?:signed-off|final)$/.test(stateOf(segment) ?? '');
}

/** Whether the file says anything of the target's progress. */
export function hasStatus(segment: XliffSegment): boolean {
  const { sdl, unit } = segment;
  return (
    (sdl ?? stateOf(segment) ?? unit.attributes['mq:status'] ?? unit.attributes['m:confirmed']) !== undefined
  );
}

/** The mark that says the target is not finished, as the file spells it. A target with no mark is finished. */
export function unfinishedMark(segment: XliffSegment): string | undefined {
  const { unit, wholeTarget, sdl } = segment;
  if (sdl) {
    const { conf = 'Not translated' } = sdl.attributes;
    return SDL_CONFIRMED.has(conf) ? undefined : conf;
  }
  const memoq = unit.attributes['mq:status'];
  if (memoq !== undefined) return MEMOQ_CONFIRMED.test(memoq) ? undefined : memoq;
  if (unit.attributes['m:confirmed'] === '0') return 'not confirmed';
  if (unit.attributes.approved === 'yes') return undefined;
  const state = stateOf(segment) ?? '';
  if (UNFINISHED_STATE.test(state)) return state;
  const qualifier = wholeTarget?.attributes['state-qualifier'] ?? '';
  return !FINISHED_STATE.test(state) && UNCHECKED_ORIGIN.test(qualifier) ? qualifier : undefined;
}

function stateOf({ holder, wholeTarget }: XliffSegment): string | undefined {
  return holder.attributes.state ?? wholeTarget?.attributes.state;
}
