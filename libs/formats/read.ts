import { InputError } from '../foundation/errors.js';
import { requireLanguage } from '../foundation/languages.js';
import { withFullFirstBatch } from './batches.js';
import { findSources, type Source } from './sources.js';
import { UnitRows, type PlacedUnit } from './unit-rows.js';
import type { FoundRow, InputFile, ReadOptions } from './units.js';

/** Units that are looked at before a file's languages are settled. */
const SURVEYED_UNITS = 2000;

/** With this many bad units, a file that is mostly bad so far is not read to its end. */
const HOPELESS_UNITS = 10_000;

/**
 * The rows of any files, in batches, for each wanted direction. A unit that gives no row comes as one with `skip`.
 * Some refusals are certain only at a file's end, so keep nothing until the last batch has come.
 */
export async function* readRows(files: InputFile[], given: ReadOptions): AsyncIterable<FoundRow[]> {
  const options = withCanonicalLanguages(given);
  const [served, found] = [new Set<string | undefined>(), new Set<string>()];
  for (const { name, sources } of await findSources(files, options)) {
    const rows = new UnitRows(name, options);
    for await (const units of withFullFirstBatch(readUnits(name, sources), SURVEYED_UNITS))
      yield rows.rowsOf(units);
    rows.end();
    for (const tag of rows.languages.served) served.add(tag);
    for (const tag of rows.languages.found) found.add(tag);
  }
  const absent = typeof options.to === 'object' ? options.to.filter((tag) => !served.has(tag)) : [];
  if (absent.length === 0 || served.size === 0) return;
  throw new InputError(
    `There is no unit for ${absent.join(', ')} in ${files.map((file) => file.name).join(', ')}. ` +
      `Found: ${[...found].join(', ')}. Check --to.`,
  );
}

function withCanonicalLanguages(options: ReadOptions): ReadOptions {
  const from = options.from === undefined ? undefined : requireLanguage(options.from);
  if (typeof options.to !== 'object') return { ...options, from };
  const to = [...new Set(options.to.map(requireLanguage))];
  if (from && to.includes(from))
    throw new InputError(`${from} is both the source and a target language. Check --from and --to.`);
  return { ...options, from, to: to.length > 0 ? to : undefined };
}

async function* readUnits(name: string, sources: Source[]): AsyncIterable<PlacedUnit[]> {
  let isEmpty = true;
  for (const source of sources) {
    if ('unread' in source) {
      const skip = { reason: 'notTranslatable', detail: `the file was not read: ${source.unread}` } as const;
      yield [{ file: source.name, line: 1, variants: [], skip }];
      continue;
    }
    const faults = new FaultCount();
    for await (const units of source.read()) {
      const placed = units.map((unit) => Object.assign(unit, { file: unit.file ?? source.name }));
      faults.add(placed);
      isEmpty &&= placed.length === 0;
      yield placed;
    }
    faults.refuseIfMost();
  }
  if (isEmpty)
    throw new InputError(`${name} is empty: it holds no text to read. Check that it is the right file.`);
}

/** A few bad units are accidents. A majority means that the file is not what it was taken for. */
class FaultCount {
  private units = 0;
  private faults = 0;
  private first: PlacedUnit | undefined;

  add(units: PlacedUnit[]): void {
    this.units += units.length;
    for (const unit of units) {
      if (unit.skip?.reason !== 'malformed') continue;
      this.faults++;
      this.first ??= unit;
    }
    if (this.faults >= HOPELESS_UNITS) this.refuseIfMost();
  }

  refuseIfMost(): void {
    if (!this.first || this.faults * 2 <= this.units) return;
    const { file, line, skip } = this.first;
    throw new InputError(
      `${file}, line ${line}: ${skip!.detail}. ${this.faults} of the ${this.units} units read are faulty, ` +
        'so the file is refused. Correct it, or check --format, --delimiter and --columns.',
    );
  }
}
