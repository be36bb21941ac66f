import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { splitKey } from '../text/keys.js';
import { demoExample, shippedGeneral, shippedGeneralTest, shippedSourceText } from './examples.js';

function rowsOf(path: string | undefined): string[][] {
  const lines = readFileSync(path!, 'utf8').trimEnd().split('\n');
  return lines.map((line) => line.split('\t'));
}

function sharedSources(first: string | undefined, second: string | undefined): string[][] {
  const keys = new Set(rowsOf(first).map(([source]) => splitKey(source!)));
  return rowsOf(second).filter(([source]) => keys.has(splitKey(source!)));
}

describe('shipped examples', () => {
  it.each([
    { from: 'en', to: 'de' },
    { from: 'en', to: 'fr' },
    { from: 'en', to: 'hr' },
    { from: 'ar', to: 'en' },
  ])('has general pairs and a separate test for $from to $to', (languages) => {
    const paths = [shippedGeneral(languages), shippedGeneralTest(languages)];
    for (const rows of paths.map(rowsOf)) {
      expect(rows.length).toBeGreaterThan(1000);
      expect(rows.filter((row) => row.length !== 2 || row.includes(''))).toEqual([]);
    }
    expect(sharedSources(paths[0], paths[1])).toEqual([]);
  });

  it('ignores case and region, but not direction', () => {
    expect(shippedGeneral({ from: 'EN_us', to: 'de-DE' })).toMatch(/en-de.general\.tsv$/);
    expect(shippedGeneral({ from: 'de', to: 'en' })).toBeUndefined();
    expect(shippedGeneralTest({ from: 'en', to: 'ro' })).toBeUndefined();
  });

  it('finds source text by the first language alone', () => {
    expect(rowsOf(shippedSourceText('ar-EG', 'general-test'))[0]![0]).toMatch(/\p{Script=Arabic}/u);
    expect(shippedSourceText('ja', 'general')).toBeUndefined();
  });

  it("keeps the demo's test apart from its pairs", () => {
    expect(rowsOf(demoExample.pairsPath)).toHaveLength(400);
    expect(rowsOf(demoExample.testPath)).toHaveLength(300);
    expect(sharedSources(demoExample.pairsPath, demoExample.testPath)).toEqual([]);
    expect(sharedSources(demoExample.morePairsPath, demoExample.testPath)).toEqual([]);
  });
});
