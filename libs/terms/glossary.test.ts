import { describe, expect, test } from 'vitest';
import type { TermStatus } from '../foundation/terms.js';
import { Glossary } from './glossary.js';

const term = (source: string, target = 'x', status: TermStatus = 'preferred') => ({ source, target, status });

function found(sources: string[], text: string, from = 'en'): string[] {
  const glossary = new Glossary(
    sources.map((source) => term(source)),
    { from, to: 'fr' },
  );
  return glossary.find(text).map(({ start, end }) => text.slice(start, end));
}

describe('a source term', () => {
  test.each([
    [['face mask'], 'Face-masks and a FACE MASK', ['Face-masks', 'FACE MASK']],
    [
      ['policy', 'box', 'virus', 'case'],
      'policies, boxes, viruses, cases',
      ['policies', 'boxes', 'viruses', 'cases'],
    ],
    [['organ', 'news', 'plane'], 'a new organisation has a plan', []],
    [['WHO', 'CPU'], 'Who told the WHO of CPUs?', ['WHO', 'CPUs']],
    [['mask', 'face mask', 'mask rule book'], 'the face mask rule book', ['mask rule book']],
    [['C++', '.NET'], 'C and C++ on .NET', ['C++', '.NET']],
    [['new'], 'verify_new_password --new new.txt', []],
    [['café'], 'cafe\u0301', ['cafe\u0301']],
  ])('%j in %j', (sources, text, expected) => {
    expect(found(sources, text)).toEqual(expected);
  });

  test.each([
    ['de', 'Impfung', 'zwei Impfungen', 'Impfungen'],
    ['hr', 'maska', 's maskom', 'maskom'],
    ['ar', 'فيروس', 'عدوى بالفَيروسات', 'بالفَيروسات'],
    ['zh', '口罩', '请戴口罩。', '口罩'],
  ])('is found inflected in %s', (language, source, text, expected) => {
    expect(found([source], text, language)).toEqual([expected]);
  });

  test('to keep is found only as it is listed, or in capitals', () => {
    const glossary = new Glossary([term('Apple', 'Apple', 'keep')], { from: 'en', to: 'de' });
    expect(glossary.find('An apple from Apple or APPLE').map(({ start }) => start)).toEqual([14, 23]);
  });

  test('is offered across tags', () => {
    const glossary = new Glossary([term('face mask'), term('save')], { from: 'en', to: 'de' });
    expect(glossary.termsIn('<u>S</u>ave the <b>face</b> mask')).toHaveLength(2);
  });
});

test.each([
  ['fr', 'masque facial', 'des masques faciaux', true],
  ['fr', 'lié au virus', 'liées aux virus', true],
  ['fr', 'toucher', 'ils touchent', true],
  ['fr', 'gastro-entérite', 'une gastroentérite', true],
  ['fr', 'épidémie', "l'éclosion", false],
  ['de', 'Benutzer', 'das Benutzerkonto', true],
  ['de', 'Tor', 'der Monitor', false],
])('in %s, %s is used by %j: %s', (to, target, translation, expected) => {
  const glossary = new Glossary([term('it', target)], { from: 'en', to });
  expect(glossary.usesTerm(translation, glossary.find('it')[0]!)).toBe(expected);
});

test('a forbidden target spoils a translation, unless it is part of an allowed one', () => {
  const terms = [term('log', 'fichier journal'), term('log', 'journal', 'forbidden')];
  const glossary = new Glossary(terms, { from: 'en', to: 'fr' });
  const [match] = glossary.find('log');
  expect(glossary.usesTerm('le fichier journal', match!)).toBe(true);
  expect(glossary.usesTerm('le fichier journal et le journal', match!)).toBe(false);
});
