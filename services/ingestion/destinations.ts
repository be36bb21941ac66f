import type { Languages } from '../../libs/foundation/pairs.js';
import type { StagingRepository } from '../../libs/store/staging-repository.js';
import { sameLanguages, type ImportLanguages } from './import-languages.js';
import type { IntakeLot } from './intake.js';

/** One direction of an import, with at most one lot of each role. */
export interface Destination extends Languages {
  lots: IntakeLot[];
}

/**
 * Gathers the lots by direction. Where a spelling gave no usable row, no direction is made for it: its rows are counted
 * with the first direction of their role. Every role must have a usable row.
 */
export async function gatherLots(
  lots: readonly IntakeLot[],
  languages: ImportLanguages,
  staging: StagingRepository,
): Promise<Destination[]> {
  const usable = lots.filter((lot) => lot.usable > 0);
  const settled = languages.settle(
    usable.map((lot) => ({ ...lot.languages!, files: new Set(lot.parts.map(({ file }) => file)) })),
  );
  const destinations: Destination[] = [];
  const place = async (lot: IntakeLot, direction: Languages) => {
    let destination = destinations.find((one) => sameLanguages(one, direction));
    if (!destination) destinations.push((destination = { ...direction, lots: [] }));
    const sibling = destination.lots.find(({ role }) => role === lot.role);
    if (!sibling) return void destination.lots.push({ ...lot, parts: [...lot.parts] });
    await staging.merge(lot.number, sibling.number);
    sibling.parts = [...sibling.parts, ...lot.parts].sort((first, second) => first.number - second.number);
  };

  for (const [index, lot] of usable.entries()) await place(lot, settled[index]!);
  for (const lot of lots.filter((one) => one.usable === 0)) {
    const isSpelledAlike = (one: IntakeLot) => lot.languages && sameLanguages(one.languages!, lot.languages);
    const host = usable.find(isSpelledAlike) ?? usable.find(({ role }) => role === lot.role)!;
    await place(lot, settled[usable.indexOf(host)]!);
  }
  return destinations;
}
