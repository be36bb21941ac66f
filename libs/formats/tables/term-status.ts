import type { TermStatus } from '../../foundation/terms.js';

const STATUS_WORDS: readonly [TermStatus, RegExp][] = [
  [
    'preferred',
    /^(?:preferred|approved|accepted|standard|recommended|final|ok|valid|validated|confirmed|reviewed|active|bevorzugt)$/,
  ],
  ['admitted', /^(?:admitted|allowed|permitted|acceptable|alternative|synonym|erlaubt)$/],
  [
    'forbidden',
    /^(?:forbidden|deprecated|superseded|obsolete|rejected|banned|prohibited|avoid|donotuse|notrecommended|verboten)$/,
  ],
  ['keep', /^(?:keep|dnt|donottranslate|untranslatable|nontranslatable)$/],
];

/** The status that a glossary's cell gives, also in TBX's spelling, as in `deprecatedTerm-admn-sts`. */
export function statusOf(cell: string): TermStatus | undefined {
  const word = cell
    .toLowerCase()
    .replaceAll(/[\s_-]/g, '')
    .replace(/term(?:admnsts)?$/, '');
  return STATUS_WORDS.find(([, pattern]) => pattern.test(word))?.[0];
}

/** Whether a cell under `Forbidden` or `Do not translate` is ticked. */
export function isTicked(cell: string): boolean {
  return !/^(?:|0|-|n|no|nein|non|ne|false|falsch|faux)$/i.test(cell.trim());
}
