import { expect, test } from 'vitest';
import { Reusable } from './reuse.js';

const reuse = (text: string, pair: { source: string; target: string }) =>
  new Reusable([pair], { from: 'en', to: 'de' }).find(text);

test.each([
  ['  Open it.\n', 'Open  it.', ' Öffne  es! ', '  Öffne  es!\n'],
  [
    'Press <b>Start</b> now',
    'Press <1>Start</1> now',
    'Jetzt <1>Start</1> drücken',
    'Jetzt <b>Start</b> drücken',
  ],
  ['Press Start now', 'Press <1>Start</1> now', 'Jetzt <1>Start</1> drücken', 'Jetzt Start drücken'],
  ['<7>Wear gloves.</7>', 'Wear gloves.', 'Handschuhe tragen.', '<7>Handschuhe tragen.</7>'],
  ['From <4/> to <5/>', 'From <1/> to <2/>', 'Nach <2/> von <1/>', 'Nach <5/> von <4/>'],
  ['افتح \u061Cالنَّافذة', 'افتح النافذة', 'Open the window', 'Open the window'],
])('%j matches %j exactly', (text, source, target, expected) => {
  expect(reuse(text, { source, target })).toMatchObject({ text: expected, isExact: true });
});

test.each([
  ['Move 7 files in 30 days', 'Move 3 files in 7 days', 'In 7 Tagen 3 Dateien', 'In 30 Tagen 7 Dateien'],
  ['Version 2.10 of AB1', 'Version 2.10 of AB2', 'AB2, Version 2.10', 'AB1, Version 2.10'],
  ['Usage: cp <dir>', 'Usage: cp <file>', 'Aufruf: cp <file>', 'Aufruf: cp <dir>'],
  ['Hello {user}, see AB12', 'Hello %s, see XY99', 'Hallo %s, siehe XY99', 'Hallo {user}, siehe AB12'],
])('%j takes its own values into the translation of %j', (text, source, target, expected) => {
  expect(reuse(text, { source, target })).toMatchObject({ text: expected, isExact: false });
});

test.each([
  ['other words', 'Close it', 'Open it', 'Öffnen'],
  ['another case', 'open it', 'Open it', 'Öffnen'],
  ['a number that was written out', 'Wait 5 days', 'Wait 3 days', 'Drei Tage warten'],
  ['a number that occurs twice', 'Add 2 to 4 cups', 'Add 2 to 2 cups', '2 zu 2 Tassen'],
  ['a number that needs local separators', 'Pay 1,200.50 now', 'Pay 3 now', 'Zahle 3'],
  ['a number that only looks alike', 'Take 1.250 mg', 'Take 1250 mg', '1250 mg nehmen'],
  ['a number that the translator derived', 'It is 9 feet', 'It is 5 feet', 'Es ist 5 Fuß (1,5 m)'],
  ['a placeholder that the text lacks', 'Press to go', 'Press <Enter> to go', 'Drücke <Eingabe>'],
  ['tags that the pair lacks', 'Press <1>Start</1> now', 'Press Start now', 'Start drücken'],
  [
    'a marker that the translation lacks',
    'Press <1>Start</1> now',
    'Press <1>Start</1> now',
    'Start drücken',
  ],
])('nothing is reused across %s', (_, text, source, target) => {
  expect(reuse(text, { source, target })).toBeUndefined();
});
