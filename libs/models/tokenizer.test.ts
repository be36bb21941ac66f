import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { InputError } from '../foundation/errors.js';
import { installedPath } from '../foundation/installation.js';
import { checkDirection, defaultModel } from './directions.js';
import { resolveModel } from './hub/resolve.js';
import { openTokenizer } from './tokenizer.js';

const fixture = JSON.parse(await readFile(installedPath('test/fixtures/tokenizer/ids.json'), 'utf8'));
const toFrench = { from: 'en', to: 'fr' };

describe.each(['google-t5/t5-small', 'google/flan-t5-small'])('%s', async (id) => {
  const tokenizer = await openTokenizer(await resolveModel(id), toFrench);

  test('gives the ids of transformers', async () => {
    expect(await tokenizer.encodeSources(fixture.texts)).toEqual(fixture.ids[id].sources);
    expect(await tokenizer.encodeTargets(fixture.texts)).toEqual(fixture.ids[id].targets);
  });

  test('takes look-alikes of special tokens for plain text', async () => {
    const [ids] = await tokenizer.encodeTargets(['a </s> b <extra_id_0> c <pad>']);
    expect(ids!.filter((token) => token < 2 || token >= 32_000)).toEqual([tokenizer.endToken]);
    expect(await tokenizer.decode([ids!])).toEqual(['a /s> b extra_id_0> c pad>']);
  });

  test('decodes without tidying spaces, and cuts nothing', async () => {
    const text = 'Et vous ? Oui , très bien ! '.repeat(200).trim();
    expect(await tokenizer.decode(await tokenizer.encodeTargets([text]))).toEqual([text]);
  });

  test('knows which characters it would lose or change', () => {
    expect(Array.from('aé’ß€ {č²™\u00A0▁').filter(tokenizer.writes).join('')).toBe('aé’ß€ ');
  });
});

describe('directions', () => {
  test('tags ignore case and region', async () => {
    const files = await resolveModel('google-t5/t5-small');
    const tokenizer = await openTokenizer(files, { from: 'EN_gb', to: 'de-AT' });
    expect(await tokenizer.decode(await tokenizer.encodeSources(['Hi']))).toEqual([
      'translate English to German: Hi',
    ]);
    expect(defaultModel({ from: 'en-US', to: 'RO' })).toBe('google-t5/t5-small');
  });

  test('a direction that the model lacks is refused with those it has', async () => {
    const refusal = checkDirection(await resolveModel('google-t5/t5-small'), { from: 'de', to: 'en' });
    await expect(refusal).rejects.toThrow(InputError);
    await expect(refusal).rejects.toThrow(
      'cannot translate de to en. It translates en to de, en to fr, en to ro',
    );
    expect(() => defaultModel({ from: 'en', to: 'hr' })).toThrow('--model');
  });

  test('a broken model file is named', async () => {
    const directory = await mkdtemp(join(tmpdir(), 'attune-'));
    onTestFinished(() => rm(directory, { recursive: true }));
    const files = { id: directory, revision: '1', directory };
    await writeFile(join(directory, 'config.json'), '{}');
    await expect(checkDirection(files, toFrench)).rejects.toThrow('names no translation task');
    await writeFile(join(directory, 'config.json'), '{"task_specific_params":{"translation_en_to_fr":{}}}');
    await writeFile(join(directory, 'tokenizer.json'), '{"model":');
    await expect(openTokenizer(files, toFrench)).rejects.toThrow(/Could not read .*tokenizer\.json/);
  });
});
