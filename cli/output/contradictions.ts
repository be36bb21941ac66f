import type { Contradiction, ContradictionReport } from '../../libs/contracts/glossary.js';
import type { Term } from '../../libs/foundation/terms.js';
import { printable } from './printable.js';
import { formatCount } from './units.js';

const TERMS_IN_BRIEF = 5;
const EXAMPLE_CHARACTERS = 200;

/** Empty where no pair contradicts the glossary. */
export function formatContradictions(report: ContradictionReport, most = TERMS_IN_BRIEF): string {
  const { contradicted } = report;
  if (contradicted.length === 0) return '';
  const count = `${formatCount(contradicted.length)} ${contradicted.length === 1 ? 'term' : 'terms'}`;
  return [
    `${formatAgreement(report)} They contradict ${count}:`,
    ...contradicted.slice(0, most).map(formatContradiction),
    ...(contradicted.length > most ? ['attune glossary check lists them all.'] : []),
    'Translations follow the glossary. Where the pairs are right, use attune glossary add or remove.',
  ].join('\n');
}

export function formatAgreement({ checkedPairs, totalPairs, uses, followed }: ContradictionReport): string {
  const sample =
    checkedPairs < totalPairs
      ? `, in a sample of ${formatCount(checkedPairs)} of ${formatCount(totalPairs)} pairs`
      : '';
  const share = `${formatCount(followed)} of ${formatCount(uses)} uses of a term`;
  return `The domain's pairs follow the glossary in ${share} (${Math.floor((100 * followed) / uses)}%)${sample}.`;
}

function formatContradiction({ source, terms, pairs, contradicting, example }: Contradiction): string {
  const rules = [...new Set(terms.map(formatRule))].join(', ');
  const counts = `${formatCount(contradicting)} of ${formatCount(pairs)}`;
  return [
    `  ${source} (${rules}): contradicted by ${counts}`,
    `      ${shortened(example.source)}`,
    `      ${shortened(example.target)}`,
  ]
    .map(printable)
    .join('\n');
}

function formatRule({ target, status }: Term): string {
  return { preferred: target, admitted: target, forbidden: `never ${target}`, keep: 'untranslated' }[status];
}

function shortened(text: string): string {
  const characters = Array.from(text);
  return characters.length > EXAMPLE_CHARACTERS
    ? `${characters.slice(0, EXAMPLE_CHARACTERS).join('')}…`
    : text;
}
