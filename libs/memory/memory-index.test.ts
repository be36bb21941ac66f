import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { matchWords, memoryKey, MIN_MATCH, similarity } from '../text/matching.js';
import { Comparer } from './comparer.js';
import { MAX_NEAR_MATCH_WORDS } from './hashing.js';
import { MemoryIndex } from './memory-index.js';
import { decodeShard, encodeShard } from './shard-file.js';
import { MAX_SHARD_ROWS, ShardBuilder, type MemoryEntry } from './shard.js';

vi.mock(import('../text/matching.js'), async (original) => {
  const matching = await original();
  return { ...matching, similarity: vi.fn<typeof similarity>(matching.similarity) as typeof similarity };
});

const DATES = ['1965-03-01T00:00:00.000Z', '2020-01-01T00:00:00.000Z', '2020-01-01T00:00:00.001Z'];

function indexOf(entries: readonly MemoryEntry[], shardRows = MAX_SHARD_ROWS): MemoryIndex {
  const shards = [];
  for (let start = 0; start < entries.length; start += shardRows) {
    const builder = new ShardBuilder();
    for (const entry of entries.slice(start, start + shardRows)) builder.add(entry);
    shards.push(builder.build());
  }
  return new MemoryIndex(shards);
}

function entriesOf(sources: string[]): MemoryEntry[] {
  return sources.map((source, index) => ({ source, position: index + 1, rank: 1, changedAt: DATES[1]! }));
}

function positions(hits: { position: number }[]): number[] {
  return hits.map(({ position }) => position);
}

function bruteForce(entries: MemoryEntry[], text: string, limit: number) {
  const ordered = entries.toSorted(
    (a, b) => b.rank - a.rank || b.changedAt.localeCompare(a.changedAt) || b.position - a.position,
  );
  const keys = ordered.map(({ source }) => memoryKey(source));
  const exact = ordered[keys.indexOf(memoryKey(text))];
  if (exact) return [{ position: exact.position, similarity: 1, isExact: true }];
  return ordered
    .filter((_, index) => keys.indexOf(keys[index]!) === index)
    .map(({ position, source }) => ({
      position,
      similarity: similarity(matchWords(text), matchWords(source)),
      isExact: false,
    }))
    .filter((hit) => hit.similarity >= MIN_MATCH)
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, limit);
}

describe('MemoryIndex', () => {
  it('finds what brute force finds, in the same order, however it is cut into shards', () => {
    const word = fc.constantFrom('the', 'The', 'pump', 'valve', 'is', 'open', 'shut', '7', '12', 'now', '!');
    const edit = fc.tuple(fc.nat(14), fc.nat(2), fc.array(word, { maxLength: 2 }));
    const edits = fc.array(edit, { maxLength: 3 });
    const entry = fc.record({ edits, rank: fc.constantFrom(1, 2), changedAt: fc.constantFrom(...DATES) });
    let nearMatches = 0;
    const property = fc.property(
      fc.array(word, { minLength: 1, maxLength: 14, size: 'max' }),
      fc.array(entry, { maxLength: 40, size: 'max' }),
      edits,
      fc.integer({ min: 1, max: 4 }),
      fc.integer({ min: 1, max: 40 }),
      (seed, variants, queryEdits, limit, shardRows) => {
        const edited = (changes: typeof queryEdits) =>
          changes
            .reduce((words, [at, removed, added]) => words.toSpliced(at, removed, ...added), seed)
            .join(' ');
        const entries = variants.map((one, index) => ({
          ...one,
          source: edited(one.edits),
          position: index,
        }));
        const expected = bruteForce(entries, edited(queryEdits), limit);
        nearMatches += expected.filter(({ isExact }) => !isExact).length;
        expect(indexOf(entries, shardRows).find(edited(queryEdits), limit)).toMatchObject(expected);
      },
    );
    fc.assert(property, { seed: 4, numRuns: 600 });
    expect(nearMatches).toBeGreaterThan(200);
  });

  it('compares only a few of many near-identical entries', () => {
    const order = (number: number) => `Order ${number} has left our store and is on its way`;
    const index = indexOf(entriesOf(Array.from({ length: 5000 }, (_, number) => order(number))), 2000);
    const looks = vi.spyOn(Comparer.prototype, 'similarity');
    for (const text of [order(77_777), order(77_777).replace(' our', ''), `${order(77_777)} to you`]) {
      looks.mockClear();
      expect(positions(index.find(text))).toEqual([5000, 4999, 4998]);
      expect(looks.mock.calls.length).toBeLessThan(10);
    }
    looks.mockRestore();

    // With words in another order no bound rules a row out, but all rows look alike to the query.
    vi.mocked(similarity).mockClear();
    expect(positions(index.find(order(77_777).replace('and is', 'is and')))).toEqual([5000, 4999, 4998]);
    expect(vi.mocked(similarity).mock.calls.length).toBeLessThan(50);
  });

  it('looks up each sentence of a text, unless the whole has an exact match', () => {
    const text = 'Shut the valve. Then drain the small tank.';
    const sentences = ['Then drain the large tank.', 'Shut the valve.'];
    expect(indexOf(entriesOf(sentences)).lookUp(text, 'en').others).toMatchObject([
      { position: 2, isExact: true },
      { position: 1, similarity: 0.8 },
    ]);
    expect(indexOf(entriesOf([...sentences, text])).lookUp(text, 'en')).toMatchObject({
      exact: { position: 3 },
      others: [],
    });
  });

  it('matches a very long text only exactly', () => {
    const text = 'pump '.repeat(MAX_NEAR_MATCH_WORDS + 1);
    const index = indexOf(entriesOf([text]));
    expect(positions(index.find(text))).toEqual([1]);
    expect(index.find(`${text} now`)).toEqual([]);
  });
});

describe('a shard as bytes', () => {
  const builder = new ShardBuilder();
  for (const entry of entriesOf(['Shut the valve.', 'Open the lid now', '***'])) builder.add(entry);
  const shard = builder.build();
  const bytes = Buffer.from(encodeShard(shard));

  it('comes back the same, from any offset', () => {
    expect(decodeShard(bytes)).toEqual(shard);
    expect(decodeShard(Buffer.concat([Buffer.of(0), bytes]).subarray(1))).toEqual(shard);
  });

  it('is refused when cut short or changed anywhere', () => {
    for (let at = 0; at < bytes.length; at++) {
      expect(decodeShard(bytes.subarray(0, at))).toBeUndefined();
      expect(decodeShard(Buffer.from(bytes.with(at, bytes[at]! ^ 1)))).toBeUndefined();
    }
  });
});
