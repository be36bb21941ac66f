import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { readTsv } from '../libs/formats/tsv.js';
import { escapeText } from '../libs/formats/xml/escape.js';
import { InputError } from '../libs/foundation/errors.js';
import { demoExample, shippedGeneral, shippedGeneralTest } from '../libs/foundation/examples.js';
import type { Pair } from '../libs/foundation/pairs.js';
import { Random } from '../libs/foundation/random.js';

const TAGGED_SHARE = 0.15;
/** A prime that divides no size of the examples, so that its steps meet each combination once. */
const STRIDE = 1_000_003;
const TEN_YEARS_MS = 10 * 365 * 86_400_000;

/**
 * Writes a TMX file as a CAT tool would export it: ids, dates, authors, a property, and inline tags in some units.
 * Each unit joins two of the shipped sentences, so that all differ in their words.
 */
export async function writeMemory(path: string, units: number): Promise<void> {
  const short = await pairsOf(shippedGeneral(demoExample)!);
  const long = [
    ...(await pairsOf(shippedGeneralTest(demoExample)!)),
    ...(await pairsOf(demoExample.pairsPath)),
  ];
  const any = [...short, ...long];
  const combinations = short.length * any.length;
  if (units > combinations) throw new InputError(`The examples give at most ${combinations} distinct units.`);
  const random = new Random(1);

  function* text(): Iterable<string> {
    yield (
      '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n' +
      '<header creationtool="bench" creationtoolversion="1" segtype="paragraph" o-tmf="none" adminlang="en-US" ' +
      'srclang="en-US" datatype="xml"/>\n<body>\n'
    );
    for (let index = 0; index < units; index++) {
      const combination = (index * STRIDE) % combinations;
      yield unitOf(
        index,
        short[combination % short.length]!,
        any[Math.floor(combination / short.length)]!,
        random,
      );
    }
    yield '</body>\n</tmx>\n';
  }
  await pipeline(text(), createWriteStream(path));
}

function unitOf(index: number, first: Pair, second: Pair, random: Random): string {
  const isTagged = random.next() < TAGGED_SHARE;
  const date = new Date(Date.UTC(2015, 0) + random.below(TEN_YEARS_MS))
    .toISOString()
    .replaceAll(/[-:]|\.\d+/g, '');
  const variant = (language: string, side: keyof Pair) => {
    const lead = escapeText(first[side]);
    const start = isTagged ? `<bpt i="1" x="1">&lt;b&gt;</bpt>${lead}<ept i="1">&lt;/b&gt;</ept>` : lead;
    return `    <tuv xml:lang="${language}"><seg>${start} ${escapeText(second[side])}</seg></tuv>\n`;
  };
  return (
    `  <tu tuid="${index + 1}" creationdate="${date}" creationid="translator" changedate="${date}">\n` +
    `    <prop type="x-project">Project ${random.below(200)}</prop>\n` +
    `${variant('en-US', 'source')}${variant('fr-FR', 'target')}  </tu>\n`
  );
}

async function pairsOf(path: string): Promise<Pair[]> {
  const pairs = [];
  for await (const pair of readTsv(createReadStream(path), path)) pairs.push(pair);
  return pairs;
}
