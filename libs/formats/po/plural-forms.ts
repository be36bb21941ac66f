import { canonicalLanguage } from '../../foundation/languages.js';

export interface PluralRule {
  /** As a `Plural-Forms` header gives it. */
  header: string;
  count: number;
  formOf(n: number): number;
}

/**
 * The number whose form translates `msgid_plural`. Two would give the dual of Arabic and Slovene, and three the
 * paucal of the Slavic languages.
 */
export const PLAIN_PLURAL = 5;

const MAX_FORMS = 10;
const MAX_HEADER_LENGTH = 1000;

type Formula = (n: number) => number;

/** C's binary operators, from the loosest to the tightest. */
const OPERATORS: Record<string, (a: number, b: number) => number | boolean>[] = [
  { '||': (a, b) => a !== 0 || b !== 0 },
  { '&&': (a, b) => a !== 0 && b !== 0 },
  { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
  { '<': (a, b) => a < b, '>': (a, b) => a > b, '<=': (a, b) => a <= b, '>=': (a, b) => a >= b },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => Math.trunc(a / b), '%': (a, b) => a % b },
];

/** Undefined for a template's `nplurals=INTEGER`, and for anything else that is no rule. */
export function readPluralRule(header: string | undefined): PluralRule | undefined {
  if (header === undefined || header.length > MAX_HEADER_LENGTH) return undefined;
  const count = Number(/nplurals\s*=\s*(\d+)/.exec(header)?.[1]);
  const formOf = parseFormula(/\bplural\s*=([^;]+)/.exec(header)?.[1] ?? '');
  const isForm = (form: number) => Number.isInteger(form) && form >= 0 && form < count;
  const isSound = formOf && count <= MAX_FORMS && isForm(formOf(1)) && isForm(formOf(PLAIN_PLURAL));
  return isSound ? { header, count, formOf } : undefined;
}

/** The formula comes from a file, so it is parsed and never run as code. */
function parseFormula(text: string): Formula | undefined {
  const tokens = text.match(/\d+|[<>=!]=|&&|\|\||\S/g) ?? [];
  let at = 0;
  let isSound = true;
  const take = (token: string) => tokens[at] === token && ++at > 0;

  function choice(): Formula {
    const condition = binary(0);
    if (!take('?')) return condition;
    const yes = choice();
    isSound &&= take(':');
    const no = choice();
    return (n) => (condition(n) ? yes(n) : no(n));
  }

  function binary(level: number): Formula {
    const operators = OPERATORS[level];
    if (!operators) return operand();
    let formula = binary(level + 1);
    while (Object.hasOwn(operators, tokens[at] ?? '')) {
      const [left, apply, right] = [formula, operators[tokens[at++]!]!, binary(level + 1)];
      formula = (n) => Number(apply(left(n), right(n)));
    }
    return formula;
  }

  function operand(): Formula {
    if (take('n')) return (n) => n;
    if (take('!')) {
      const negated = operand();
      return (n) => Number(!negated(n));
    }
    if (take('(')) {
      const inner = choice();
      isSound &&= take(')');
      return inner;
    }
    const value = Number(tokens[at++]);
    isSound &&= Number.isInteger(value);
    return () => value;
  }

  const formula = choice();
  return isSound && at === tokens.length ? formula : undefined;
}

const FEW = 'n%10>=2 && n%10<=4 && (n%100<12 || n%100>14)';

/** The formulas in common use, by their number of forms. */
const FORMULAS: readonly [number, string][] = [
  [1, '0'],
  [2, 'n != 1'],
  [2, 'n > 1'],
  [2, 'n%10!=1 || n%100==11'],
  [2, 'n%10==4 || n%10==6 || n%10==9'],
  [3, `n%10==1 && n%100!=11 ? 0 : ${FEW} ? 1 : 2`],
  [3, `n==1 ? 0 : ${FEW} ? 1 : 2`],
  [3, 'n==1 ? 0 : n>=2 && n<=4 ? 1 : 2'],
  [3, 'n==1 ? 0 : n==2 ? 1 : 2'],
  [3, 'n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2'],
  [3, 'n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2'],
  [3, 'n%10==0 || (n%100>=11 && n%100<=19) ? 0 : n%10==1 ? 1 : 2'],
  [4, 'n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3'],
  [5, 'n==1 ? 0 : n==2 ? 1 : n>=3 && n<=6 ? 2 : n>=7 && n<=10 ? 3 : 4'],
  [5, 'n==1 ? 0 : n==2 ? 1 : n==0 || (n%100>=3 && n%100<=10) ? 2 : n%100>=11 && n%100<=19 ? 3 : 4'],
  [6, 'n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5'],
  [6, 'n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n==3 ? 3 : n==6 ? 4 : 5'],
];

/** What gettext does for a catalogue with no `Plural-Forms`. */
export const DEFAULT_RULE = readPluralRule('nplurals=2; plural=(n != 1);')!;

/** The formula that sorts the numbers up to 200 as the Unicode CLDR does for that language, if one does. */
export function pluralRuleFor(tag: string | undefined): PluralRule | undefined {
  const language = tag && canonicalLanguage(tag);
  if (!language || Intl.PluralRules.supportedLocalesOf(language).length === 0) return undefined;
  const plurals = new Intl.PluralRules(language);
  const categories = Array.from({ length: 201 }, (_, n) => plurals.select(n));
  const rules = FORMULAS.map(([count, formula]) =>
    readPluralRule(`nplurals=${count}; plural=(${formula});`)!,
  );
  return rules.find(
    (rule) =>
      new Set(categories).size === rule.count &&
      new Set(categories.map((category, n) => `${category} ${rule.formOf(n)}`)).size === rule.count,
  );
}
