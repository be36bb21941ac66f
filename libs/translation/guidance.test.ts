import { afterAll, describe, expect, test } from 'vitest';
import { scripted } from '../../test/support/scripted-model.js';
import type { Guide } from '../compute/jobs.js';
import type { TermStatus } from '../foundation/terms.js';
import { resolveModel } from '../models/hub/resolve.js';
import { Engine } from './engine.js';
import { WARNINGS } from './rendering.js';

const model = await resolveModel('google-t5/t5-small');
const engine = new Engine({ threads: 1 });
afterAll(() => engine.close());

const term = (source: string, target: string, status: TermStatus = 'preferred') => ({
  source,
  target,
  status,
});

async function translate(to: string, text: string, guide: Partial<Guide> = {}) {
  const guides = [{ terms: [], matches: [], ...guide }];
  return (await engine.translate({ model, from: 'en', to, texts: [text], guides }))[0]!;
}

describe('with t5-small', () => {
  test.each([
    ['Delete the old records.', term('record', 'enregistrement'), /les anciens enregistrements/],
    ['The outbreak began in March.', term('outbreak', 'flambée'), /^La flambée a .* mars\.$/],
    [
      'Prevent a COVID-19 infection at work.',
      term('covid-19 infection', 'infection par covid-19'),
      /infection par COVID-19/,
    ],
    ['Wear PPE.', term('PPE', 'équipement de protection individuelle homologué'), /protection individuelle/],
    ['Open the tray now.', term('tray', 'zorblax'), /zorblax/],
    ['Check the pump twice.', term('pump', 'cœur'), /cœur/],
    ['Open Blue Garden to start.', term('Blue Garden', 'Blue Garden', 'keep'), /Blue Garden/],
  ])('a term takes effect in: %s', async (text, one, expected) => {
    expect((await translate('fr', text)).text).not.toMatch(expected);
    expect((await translate('fr', text, { terms: [one] })).text).toMatch(expected);
  });

  test('a word that shares a rare piece with its source can be spelled', async () => {
    expect((await translate('de', 'Add the component to the page.')).text).toContain('Komponente');
  });

  test('a forbidden term is avoided', async () => {
    const text = 'He bought a new car yesterday.';
    expect((await translate('fr', text)).text).toContain('voiture');
    const avoided = await translate('fr', text, { terms: [term('car', 'voiture', 'forbidden')] });
    expect(avoided.text).toMatch(/véhicule|automobile/);
    expect(avoided.warnings).toEqual([]);
  });

  const matches = [
    {
      source: 'Hold the key for 8 seconds to turn on sticky keys for the printer.',
      target: 'Halten Sie die Taste 8 Sekunden, um einrastende Zusatztasten für den Drucker einzuschalten.',
    },
  ];

  test('a near match lends its wording, and the new words and numbers are translated', async () => {
    const text = 'Hold the key for 12 seconds to turn on sticky keys for the screen.';
    expect((await translate('de', text)).text).not.toContain('Zusatztasten');
    expect(await translate('de', text, { matches })).toMatchObject({
      text: 'Halten Sie die Taste 12 Sekunden, um einrastende Zusatztasten für den Bildschirm einzuschalten.',
      match: 12 / 14,
    });
  });

  test.each([
    'The train is late.',
    'Never hold the key for 8 seconds to turn on sticky keys for the printer.',
  ])('a pair that does not match, or says the opposite, changes nothing: %s', async (text) =>
    expect(await translate('de', text, { matches })).toEqual(await translate('de', text)),
  );

  test('a guided text comes out the same alone and in a batch', async () => {
    const text = 'Hold the key for 3 seconds to turn on sticky keys for the tray.';
    const guide = { matches, terms: [term('tray', 'Fach')] };
    const texts = ['A dog barks.', text, 'The valve is shut, and nobody knows when it will open again.'];
    const together = await engine.translate({
      model,
      from: 'en',
      to: 'de',
      texts,
      guides: [null, guide, null],
    });
    expect(together[1]).toEqual(await translate('de', text, guide));
    expect(together[1]!.text).toContain('Fach');
  });
});

describe('with a model that cannot be steered', () => {
  test('a term is written into the input, and at last replaced by a stand-in', async () => {
    const { one, seen } = scripted((input) => input.replace(/pump|Förderer/, 'Pumpe'));
    expect(await one('Stop the <b>pump</b> now.', { terms: [term('pump', 'Förderer')] })).toMatchObject({
      text: 'Stop the <b>Förderer</b> now.',
      warnings: [WARNINGS.pinned],
    });
    expect(seen).toEqual([
      'Stop the X1 pump X2 now.',
      'Stop the X1 Förderer X2 now.',
      'Stop the X1 X2 X3 now.',
    ]);
  });

  test('a hint that derails the model gives way to a stand-in', async () => {
    const { one } = scripted((input) => (input.includes('Förderer') ? 'Förderer om een het.' : input));
    const { text } = await one('Pump the water out of the cellar.', { terms: [term('pump', 'Förderer')] });
    expect(text).toBe('Förderer the water out of the cellar.');
  });

  test('an admitted target is accepted, and a forbidden one is never enforced', async () => {
    const terms = [
      term('pump', 'Förderer'),
      term('pump', 'Pumpe', 'admitted'),
      term('stop', 'Halt', 'forbidden'),
    ];
    const { one, seen } = scripted(() => 'Pumpen aus.');
    expect(await one('Stop the pumps.', { terms })).toMatchObject({ text: 'Pumpen aus.', warnings: [] });
    expect(seen).toHaveLength(1);
    expect((await scripted(() => 'Halt, Pumpe.').one('Stop the pump.', { terms })).warnings).toEqual([
      WARNINGS.forbidden,
    ]);
  });

  test('an exact match is returned as it is, before any term, also inside a paragraph', async () => {
    const { one, seen } = scripted((input) => input);
    const guide = {
      matches: [
        { source: 'Stop the pump.', target: 'Pumpe „aus“!' },
        { source: 'Stop the pump.', target: 'Älter.' },
      ],
      terms: [term('pump', 'Förderer')],
    };
    expect(await one('Stop the pump.', guide)).toEqual({
      text: 'Pumpe „aus“!',
      confidence: 1,
      warnings: [],
      match: 1,
    });
    expect((await one('Wait here.  Stop the pump.\n', guide)).text).toBe('Wait here.  Pumpe „aus“!\n');
    expect(seen).toEqual(['Wait here.']);
  });

  test("a stored translation's number never stands in for the new source's", async () => {
    const { one } = scripted((input, { steering }) => (steering ? 'Warte hier 5 Tage darauf.' : input));
    const matches = [{ source: 'Wait here 5 days for it.', target: 'Warte hier 5 Tage darauf.' }];
    expect((await one('Wait here some days for it.', { matches })).text).toBe('Wait here some days for it.');
  });
});
