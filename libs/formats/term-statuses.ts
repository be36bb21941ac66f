import type { TermStatus } from '../foundation/terms.js';

/** In this order, so that "not recommended" is not taken for "recommended". */
const SPELLINGS: readonly [TermStatus, RegExp][] = [
  ['keep', /^(?:keep$|donottranslate|dnt$)/],
  [
    'forbidden',
    /^(?:deprecated|superseded|obsolete|forbidden|prohibited|rejected|banned|notrecommended|notallowed|donotuse|avoid)/,
  ],
  ['admitted', /^(?:admitted|allowed|permitted)/],
  ['preferred', /^(?:preferred|recommended|standardi[sz]ed|legalterm|regulatedterm)/],
];

/** The status that a termbase's word for it stands for, as in `deprecatedTerm-admn-sts` or `Not recommended`. */
export function readTermStatus(word: string): TermStatus | undefined {
  const letters = word.toLowerCase().replace(/[^a-z]/g, '');
  return letters === '' ? undefined : SPELLINGS.find(([, spelling]) => spelling.test(letters))?.[0];
}
