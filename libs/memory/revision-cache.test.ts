import { describe, expect, it } from 'vitest';
import { RevisionCache } from './revision-cache.js';

describe('RevisionCache', () => {
  const sized = () => new RevisionCache<string>(4, (value) => value.length);
  const get = (cache: RevisionCache<string>, id: string, made: string, revision = 1) =>
    cache.get({ id, revision }, async (earlier) => (earlier ?? '') + made);

  it('makes a value again only for a later revision, from the earlier one', async () => {
    const cache = sized();
    const values = [
      get(cache, 'a', '1'),
      get(cache, 'a', 'x'),
      get(cache, 'a', '2', 2),
      get(cache, 'a', 'y'),
    ];
    expect(await Promise.all(values)).toEqual(['1', '1', '12', '12']);
  });

  it('drops the least recently used values, but never the last', async () => {
    const cache = sized();
    for (const id of ['a', 'b', 'a', 'c']) await get(cache, id, id + id);
    expect([await get(cache, 'a', 'new'), await get(cache, 'b', 'too heavy')]).toEqual(['aa', 'too heavy']);
    expect(await get(cache, 'b', 'new')).toBe('too heavy');
  });

  it('tries again after a failure', async () => {
    const cache = sized();
    await expect(cache.get({ id: 'a', revision: 1 }, () => Promise.reject(new Error('No')))).rejects.toThrow(
      'No',
    );
    expect(await get(cache, 'a', '1')).toBe('1');
  });
});
