const NEGATIONS: Record<string, string> = {
  // `t` is what `don't` leaves.
  en: 'not no never cannot t without none neither nor nothing unable',
  de: 'nicht kein keine keinen keinem keiner keines nie niemals ohne nichts weder',
  fr: 'pas jamais aucun aucune sans rien ni non',
  es: 'no nunca sin ningún ninguna nada ni',
  it: 'non mai senza nessun nessuna niente né',
  pt: 'não nunca sem nenhum nenhuma nada nem',
  nl: 'niet geen nooit zonder niets',
  hr: 'ne nije nisu nema nikad nikada bez ni nemojte',
  ru: 'не нет никогда без ни нельзя',
  ar: 'لا لم لن ليس ليست غير دون بدون ولا ولم ولن عدم',
  zh: '不 没 無 无 未 勿 别 非',
};
const SETS = new Map(
  Object.entries(NEGATIONS).map(([language, list]) => [language, new Set(list.split(' '))]),
);

/** Takes words in lower case. 0 in a language that has no list. */
export function countNegations(words: readonly string[], language: string): number {
  const negations = SETS.get(language);
  return words.filter((word) => negations?.has(word)).length;
}
