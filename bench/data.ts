import { createReadStream } from 'node:fs';
import { readTsv } from '../libs/formats/tsv.js';
import { InputError } from '../libs/foundation/errors.js';
import { demoExample, shippedGeneral, shippedGeneralTest } from '../libs/foundation/examples.js';
import type { Pair } from '../libs/foundation/pairs.js';
import { Random } from '../libs/foundation/random.js';
import { splitKey } from '../libs/text/keys.js';
import type { Options } from './options.js';

export interface Data {
  training: Pair[];
  validation: Pair[];
  test: Pair[];
  general: Pair[];
  generalTest: Pair[];
  /** Source text for warming up and for searching the peer's settings. */
  practice: string[];
}

export async function loadData(options: Options): Promise<Data> {
  const { from, to } = options;
  if (!options.pairs && (from !== demoExample.from || to !== demoExample.to)) {
    throw new InputError(`The demo's pairs are not from ${from} to ${to}. Give --pairs.`);
  }
  const testPath = options.test ?? (options.pairs ? undefined : demoExample.testPath);
  const generalPath = options.general ?? shippedGeneral(options);
  const generalTestPath = options.generalTest ?? shippedGeneralTest(options);
  if (!generalTestPath)
    throw new InputError(`No general test ships for ${from} to ${to}. Give --general-test.`);

  // Tests are read first, so that it is their near-copies that are dropped.
  const seen = new Set<string>();
  const generalTest = await readDistinct(generalTestPath, seen);
  const givenTest = testPath ? await readDistinct(testPath, seen) : undefined;
  const pairs = await readDistinct(options.pairs ?? demoExample.pairsPath, seen);
  const test = (givenTest ?? pairs).splice(0, options.testSize);
  const validation = pairs.splice(0, options.validationSize);
  if (pairs.length === 0 || test.length === 0) {
    throw new InputError('Too few distinct pairs. Give more, or lower --test-size and --validation-size.');
  }
  return {
    training: pairs.slice(0, options.trainSize),
    validation,
    test,
    general: generalPath ? await readDistinct(generalPath, seen) : [],
    generalTest: generalTest.slice(0, options.generalSize),
    practice: generalTest.slice(-options.searchSize).map(({ source }) => source),
  };
}

/** In a seeded random order, without sources that are in `seen`, which gains the rest. */
export async function readDistinct(path: string, seen: Set<string>): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for await (const { source, target } of readTsv(createReadStream(path), path)) {
    const key = splitKey(source);
    if (source.trim() && target.trim() && !seen.has(key)) pairs.push({ source, target });
    seen.add(key);
  }
  return new Random(1).shuffled(pairs);
}
