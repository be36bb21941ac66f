import { Option, type Command } from 'commander';
import type { DirectionView } from '../../libs/contracts/directions.js';
import type { GlossaryChange, GlossaryCheck, GlossaryView } from '../../libs/contracts/glossary.js';
import type { Term, TermStatus } from '../../libs/foundation/terms.js';
import {
  addCommonOptions,
  addDirectionOptions,
  addModelOption,
  selectorOf,
  withOptions,
  type DirectionOptions,
} from '../options.js';
import { formatAgreement, formatContradictions } from '../output/contradictions.js';
import { printResult } from '../output/print.js';
import { formatTable } from '../output/table.js';
import { formatCount } from '../output/units.js';
import { withSession } from '../session.js';

const STATUSES: readonly TermStatus[] = ['preferred', 'admitted', 'forbidden', 'keep'];

type AddOptions = DirectionOptions & { model?: string; status: TermStatus; replace?: boolean };

export function registerGlossary(program: Command): void {
  const glossary = program.command('glossary').description("list, edit and check a domain's terms");
  const subcommand = (name: string, description: string) =>
    addDirectionOptions(glossary.command(name).description(description));

  subcommand('list', 'show the terms')
    .argument('[search]', 'only those with this text in the source or target')
    .action(withOptions(list));
  addModelOption(subcommand('add', 'add a term, from the next request on'))
    .argument('<source>', 'the term, in its dictionary form')
    .argument('[target]', 'its translation; none with --status keep')
    .addOption(
      new Option('--status <status>', 'enforce, accept or avoid the target, or keep the source untranslated')
        .choices(STATUSES)
        .default('preferred'),
    )
    .option('--replace', 'remove the targets that the source had with this status')
    .action(withOptions(add));
  subcommand('remove', 'remove a term')
    .argument('<source>', 'the term')
    .argument('[target]', 'only this target (default: all of them)')
    .action(withOptions(remove));
  subcommand('check', "list the terms that the domain's own pairs contradict").action(withOptions(check));
  for (const command of glossary.commands) addCommonOptions(command);
}

async function list(options: DirectionOptions, search?: string): Promise<void> {
  const view = await withSession(options, ['gateway'], ({ api }) =>
    api.get<GlossaryView>('/v1/glossary', { ...selectorOf(options), search }),
  );
  printResult(options, view, ({ terms }) => {
    if (terms.length > 0) return formatTerms(terms);
    if (search !== undefined) return `No term of ${nameOf(view)} holds that text.`;
    return `${nameOf(view)} has no terms. Add some with attune glossary add, or attune import FILE --as glossary.`;
  });
}

function add(options: AddOptions, source: string, target?: string): Promise<void> {
  const { model, status, replace } = options;
  return change(options, '/v1/glossary', { model, terms: [{ source, target, status }], replace });
}

function remove(options: DirectionOptions, source: string, target?: string): Promise<void> {
  return change(options, '/v1/glossary/removals', { source, target });
}

async function change(options: DirectionOptions, path: string, fields: object): Promise<void> {
  const result = await withSession(options, ['gateway'], ({ api }) =>
    api.post<GlossaryChange>(path, { ...selectorOf(options), ...fields }),
  );
  printResult(options, result, describeChange);
}

async function check(options: DirectionOptions): Promise<void> {
  const report = await withSession(options, ['gateway'], ({ api }) =>
    api.get<GlossaryCheck>('/v1/glossary/contradictions', selectorOf(options)),
  );
  printResult(options, report, ({ uses, checkedPairs }) => {
    if (uses > 0) return formatContradictions(report, Infinity) || formatAgreement(report);
    return checkedPairs === 0
      ? `Nothing to check: ${nameOf(report)} needs both terms and pairs.`
      : `None of the ${formatCount(checkedPairs)} pairs checked holds a term.`;
  });
}

function describeChange(result: GlossaryChange): string {
  const { added, removed, terms } = result;
  const counts = Object.entries({ added, removed })
    .filter(([, rows]) => rows.length > 0)
    .map(([verb, rows]) => `${rows.length} ${verb}`);
  const isEnforced = ({ status }: Term) => status === 'preferred' || status === 'keep';
  const hasChoice = added.some(isEnforced) && terms.filter(isEnforced).length > 1;
  return [
    `${nameOf(result)}: ${counts.join(', ') || 'the glossary has this already'}.`,
    ...(terms.length > 0 ? [formatTerms(terms)] : []),
    ...(hasChoice ? ['Any of these targets will do. To have only the new one, add --replace.'] : []),
  ].join('\n');
}

function formatTerms(terms: Term[]): string {
  return formatTable(
    [{ title: 'Source' }, { title: 'Target' }, { title: 'Status' }],
    terms.map(({ source, target, status }) => [source, status === 'keep' ? '' : target, status]),
  );
}

function nameOf({ domain, from, to }: DirectionView): string {
  return `${domain} (${from} to ${to})`;
}
