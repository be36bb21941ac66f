import { basename } from 'node:path';
import type { ErasureRequest } from '../../libs/contracts/erasures.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Direction } from '../../libs/store/direction-repository.js';
import { TextSearch } from '../../libs/store/erasure-search.js';
import { fileNames, type Wanted } from '../../libs/store/erasure-trail.js';
import type { Store } from '../../libs/store/store.js';

export class UnknownCorpusError extends InputError {}

export interface Selection extends Wanted {
  direction: Direction;
}

/** Locks the directions that a request covers, and says what to erase in each. */
export async function select(transaction: Store, request: ErasureRequest): Promise<Selection[]> {
  const { domain, from, to, corpus, text } = request;
  if ((corpus === undefined) === (text === undefined)) {
    throw new InputError('Say what to forget: give --corpus or --text, and not both.');
  }
  const search = text === undefined ? undefined : new TextSearch(text);
  const covered = await transaction.directions.list({ domain, from, to });
  if (covered.length === 0) {
    // A refused import creates no domain, but its message may quote the text.
    const isUnborn = (await transaction.directions.list({ domain })).length === 0;
    if (search && isUnborn && (await transaction.tasks.list({ domain, limit: 1 })).length > 0) return [];
    // For its message, which names what there is.
    await transaction.directions.require({ domain, from, to });
  }
  const selections: Selection[] = [];
  for (const { id } of covered) {
    const corpora = search ? [] : await transaction.corpora.list(id);
    selections.push({ direction: await transaction.directions.lock(id), corpora, search });
  }
  if (corpus === undefined) return selections;
  const named = corporaNamed(
    corpus,
    selections.flatMap(({ corpora }) => corpora),
    domain,
  );
  return selections
    .map((selection) => ({ ...selection, corpora: selection.corpora.filter((one) => named.includes(one)) }))
    .filter(({ corpora }) => corpora.length > 0);
}

/** By id, by the name that it was imported under, or by the name of one of its files, with or without the folder. */
function corporaNamed(given: string, all: Wanted['corpora'], domain: string): Wanted['corpora'] {
  const name = given.normalize();
  const exact = all.filter((one) => one.id === name || one.name.normalize() === name);
  if (exact.length > 0) return exact;
  const alike = all.filter((one) =>
    fileNames(one.name.normalize()).some(
      (file) => [file, basename(file)].includes(name) || file === basename(name),
    ),
  );
  const names = [...new Set(alike.map((one) => one.name))];
  if (names.length === 1) return alike;
  const hint = `To list them with their ids: attune corpora --domain ${domain}`;
  throw names.length === 0
    ? new UnknownCorpusError(`${domain} has no corpus with the name or id ${JSON.stringify(given)}. ${hint}`)
    : new InputError(
        `${JSON.stringify(given)} could be ${names.join(' or ')}. Give the whole name or the id. ${hint}`,
      );
}
