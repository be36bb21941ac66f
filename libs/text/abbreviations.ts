/** What decides whether a full stop ends a sentence in one language. Words are in lower case, without the stop. */
export interface StopRules {
  /** Abbreviations that more always follows. */
  leading: Set<string>;
  /** Abbreviations that may also end a sentence. Initials and dotted forms such as `U.S.` need no entry. */
  others: Set<string>;
  /** Words that are capitalised only at the start of a sentence, and so settle a doubtful stop. */
  starters: Set<string>;
  /** Whether `3.` is an ordinal number. */
  dottedOrdinals: boolean;
}

const words = (list: string): Set<string> => new Set(list.split(' '));

const SHARED_LEADING = 'dr prof cf vs e.g i.e';
const SHARED_OTHERS = 'etc al ca vol fig art tel min max inc ltd co corp st jr sr pp sec no nr ref';

const RULES: Record<string, StopRules> = {
  en: {
    leading: words(`${SHARED_LEADING} mr mrs messrs viz`),
    others: words(
      `${SHARED_OTHERS} ms approx appt assn ave blvd bros capt ch col dept ed eg eq esp est excl ext figs ft gen ` +
        'gov govt hon hr hrs ie incl lb lbs lt mt nos oz rd rep resp rev sen sgt sp spp sq univ ver ' +
        'jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri',
    ),
    starters: words(
      'the this that these those there it he she we you they his her its our your their if in when then but ' +
        'however for to as after please what how some see use',
    ),
    dottedOrdinals: false,
  },
  de: {
    leading: words(`${SHARED_LEADING} bzw z.b d.h vgl sog ggf evtl inkl exkl zzgl bspw bzgl gem hr fr`),
    others: words(`${SHARED_OTHERS} usw abb abs bd chr jh kap mio mrd std str jan feb aug sept okt nov dez`),
    starters: words(
      'der die das dies diese dieser es er wir ich ein eine wenn falls in im dann aber um für bitte',
    ),
    dottedOrdinals: true,
  },
  fr: {
    leading: words(`${SHARED_LEADING} mm mme mlle pr ex c.-à-d`),
    others: words(`${SHARED_OTHERS} env av apr bd chap éd coll ste tél janv févr juil sept oct nov déc j.-c`),
    starters: words(
      'le la les ce cet cette ces cela il elle ils elles nous vous un une si en dans mais pour',
    ),
    dottedOrdinals: false,
  },
};

const FALLBACK: StopRules = {
  leading: words(SHARED_LEADING),
  others: words(SHARED_OTHERS),
  starters: new Set(),
  dottedOrdinals: true,
};

/** `language` is a primary language subtag, such as `de`. */
export function stopRules(language: string): StopRules {
  return Object.hasOwn(RULES, language) ? RULES[language]! : FALLBACK;
}
