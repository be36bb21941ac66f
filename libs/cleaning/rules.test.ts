import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { installedPath } from '../foundation/installation.js';
import type { Pair } from '../foundation/pairs.js';
import { Cleaner, type CleanerOptions } from './rules.js';

function shipped(direction: string, count = 300): Pair[] {
  const lines = readFileSync(installedPath('examples', direction, 'general-test.tsv'), 'utf8').split('\n');
  return lines
    .slice(0, count)
    .map((line) => ({ source: line.split('\t')[0]!, target: line.split('\t')[1]! }));
}

function clean(pairs: Pair[], options: Partial<CleanerOptions>) {
  const cleaner = new Cleaner({ from: 'en', to: 'de', shape: 'pairs', ...options });
  return { reasons: pairs.map((pair) => cleaner.check(pair)?.reason), notes: cleaner.notes() };
}

const misread = (text: string, encoding: string) => new TextDecoder(encoding).decode(Buffer.from(text));
const swap = ({ source, target }: Pair): Pair => ({ source: target, target: source });

describe('a row', () => {
  test.each([
    ['empty', 'de', 'Close the lid.', ' \u200B'],
    ['empty', 'de', 'Close it.', '#N/A'],
    ['empty', 'de', 'Close it.', '#WERT!'],
    ['noWords', 'de', '%s: {count} <b>42</b>', '%s: {count} <b>42</b> Stück'],
    ['untranslated', 'de', 'Close the lid.', 'Close  the lid. '],
    ['untranslated', 'de', 'Basket', 'Basket'],
    ['length', 'de', 'word '.repeat(2100), 'Wort '.repeat(2100)],
    [
      'lengthRatio',
      'de',
      'Yes.',
      'Die Pumpe muss vor jeder Wartung abgeschaltet und vom Netz getrennt werden.',
    ],
    [
      'wrongLanguage',
      'de',
      'Turn the pump off before you open it.',
      "Arrêtez toujours la pompe avant de l'ouvrir.",
    ],
    ['wrongLanguage', 'ar', 'Close the window.', 'Fermez la fenêtre.'],
    ['wrongLanguage', 'de', 'Good morning', 'Доброе утро'],
    ['mixedScript', 'hr', 'Good morning', 'Добро јутро'],
    ['mixedScript', 'sr-Latn', 'The house is very clean today', 'Kuća je danas veoma čistа'],
    ['mixedScript', 'sr-Cyrl', 'Good morning', 'Dobro jutro'],
    ['mixedScript', 'de', 'Open the window', 'Öffne النافذة jetzt'],
    ['garbled', 'hr', 'The house is clean', 'Kuæa je èista'],
    ['garbled', 'hr', 'The house is clean', 'Ku?a je ?ista'],
    ['garbled', 'de', 'The size', 'Die Gr\uFFFDße'],
    ['garbled', 'de', 'The size', misread('Die Größe', 'windows-1252')],
    ['garbled', 'fr', 'The friend', misread('L’ami', 'windows-1252')],
    ['garbled', 'ar', 'Hello', misread('مرحبا', 'windows-1252')],
    ['garbled', 'ja', 'Settings', misread('設定画面', 'windows-1252')],
    ['garbled', 'ru', 'Hello', misread('Привет', 'windows-1251')],
    ['garbled', 'ru', 'Hello', 'Ïðèâåò'],
  ])('is dropped as %s in %s: %j', (reason, to, source, target) => {
    expect(clean([{ source, target }], { to }).reasons).toEqual([reason]);
  });

  test.each([
    ['de', 'OK', 'In Ordnung'],
    ['de', 'FAQ', 'Häufig gestellte Fragen'],
    ['de', 'sfdc.proxyPort', 'sfdc.proxyPort'],
    ['de', 'Take 5 µg of β-carotene.', '5 μg β-Carotin einnehmen.'],
    ['de', 'Wuhan (武汉) is large.', 'Wuhan (武汉) ist groß.'],
    [
      'de',
      'Run git commit with the amend and no edit flags',
      'Führe git commit mit amend and no edit flags aus',
    ],
    ['en-GB', 'Close the lid.', 'Close the lid.'],
    ['fr', 'He said "tired".', 'Il a dit «\u00A0fatigué\u00A0».'],
    ['pt', 'THE "SISTER"', 'A “IRMÃ”'],
    ['hr', 'We are in Liege.', 'Mi smo u Liègeu.'],
    [
      'hr',
      'Where is the nearest train station in this town?',
      'Gde je najbliža železnička stanica u ovom gradu?',
    ],
    ['bs', 'I will come to the station tomorrow morning.', 'Doći ću na stanicu sutra rano ujutro.'],
    ['sw', 'I will come to the market tomorrow morning.', 'Nitakuja sokoni kesho asubuhi na rafiki yangu.'],
    ['ar', 'Open Microsoft Word now', 'افتح Microsoft Word'],
    ['ar', 'Wireless', 'Wi-Fi'],
    [
      'zh',
      'Turn the pump off and disconnect it from the mains before maintenance.',
      '维护前请关闭水泵并断电。',
    ],
    ['ja', 'Open the settings.', '設定メニューを開きます。'],
  ])('is kept in %s: %j', (to, source, target) => {
    expect(clean([{ source, target }], { to }).reasons).toEqual([undefined]);
  });

  test('is judged without its markers', () => {
    const cleaner = new Cleaner({ from: 'en', to: 'de', shape: 'pairs' });
    const sourceCodes = { '<1>': '<b>', '</1>': '</b>' };
    expect(cleaner.check({ source: '<1></1>', target: 'Ja', sourceCodes })?.reason).toBe('empty');
    expect(cleaner.check({ source: '<1>Save it</1>', target: 'Save it', sourceCodes })?.reason).toBe(
      'untranslated',
    );
  });

  test('meets only the rules that are on, and that its shape has', () => {
    const copy = { source: 'Basket', target: 'Basket' };
    expect(clean([copy], { keep: ['untranslated'] }).reasons).toEqual([undefined]);
    expect(clean([copy, { source: '401', target: '' }], { shape: 'terms' }).reasons).toEqual([
      undefined,
      'empty',
    ]);
    const pool = ['Basket', '4.7'].map((source) => ({ source, target: '' }));
    expect(clean(pool, { shape: 'source' }).reasons).toEqual([undefined, 'noWords']);
  });

  test('gets the same verdict wherever it stands, whatever it holds', () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom(...shipped('en-fr', 20).flatMap(Object.values)),
    );
    fc.assert(
      fc.property(
        fc.array(fc.record({ source: text, target: text })),
        fc.constantFrom('hr', 'ar'),
        (pairs, to) => {
          expect(clean(pairs.toReversed(), { to }).reasons.toReversed()).toEqual(
            clean(pairs, { to }).reasons,
          );
        },
      ),
      { seed: 1, numRuns: 30 },
    );
  });
});

describe('a file', () => {
  test.each(['en-de', 'en-fr', 'en-hr', 'ar-en'])(
    'of good %s pairs loses none, and is known when swapped',
    (name) => {
      const [from, to] = name.split('-');
      const { reasons, notes } = clean(shipped(name), { from, to });
      expect([...reasons.filter(Boolean), ...notes]).toEqual([]);
      expect(clean(shipped(name, 30).map(swap), { from, to }).notes[0]).toMatchObject({
        kind: 'swapped',
        isFatal: true,
      });
    },
  );

  test('in another language is known as such, but not for a few long rows in it', () => {
    expect(clean(shipped('en-fr', 30), {}).notes).toMatchObject([
      { message: expect.stringContaining('in French, not German') },
    ]);
    const short = ['Öffnen', 'Schließen', 'Nicht speichern'].map((target) => ({
      source: 'Press it',
      target,
    }));
    expect(clean([...shipped('en-fr', 3), ...short], {}).notes).toEqual([]);
  });

  test('of Serbian in both scripts must have one named', () => {
    const pairs = ['Dobro jutro', 'Добро јутро'].map((target) => ({ source: 'Good morning', target }));
    expect(clean(pairs, { to: 'sr' }).notes).toMatchObject([{ kind: 'twoScripts', isFatal: true }]);
    expect(clean(pairs.slice(1), { to: 'sr' })).toEqual({ reasons: [undefined], notes: [] });
  });
});
