import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import type { TrainingJob } from '../compute/jobs.js';
import { demoExample } from '../foundation/examples.js';
import { resolveModel } from '../models/hub/resolve.js';
import { recipeSchema } from '../training/recipe.js';
import { Engine } from './engine.js';

const model = await resolveModel(demoExample.model);
const engine = new Engine({ threads: 1 });
const directory = mkdtempSync(join(tmpdir(), 'attune-engine-'));
afterAll(async () => {
  await engine.close();
  rmSync(directory, { recursive: true });
});

function jobOf(name: string, pairs: TrainingJob['pairs'], recipe: object): TrainingJob {
  return {
    model,
    from: 'en',
    to: 'fr',
    pairs,
    earlierPairs: [],
    validation: pairs.slice(0, 2),
    general: [],
    recipe: recipeSchema.parse(recipe),
    checkpointPath: join(directory, `${name}.checkpoint`),
    outputPath: join(directory, name),
  };
}

describe('Engine on t5-small', () => {
  it('learns a term that neither the shortlist nor the source holds, and leaves the base as it was', async () => {
    const pairs = Object.entries({ red: 'rouge', green: 'verte', open: 'ouverte', closed: 'fermée' }).map(
      ([english, french]) => ({
        source: `The valve is ${english}.`,
        target: `La Thanksgiving est ${french}.`,
      }),
    );
    const request = { model, from: 'en', to: 'fr', texts: ['The valve is broken.'] };
    const before = await engine.translate(request);
    const job = jobOf('term', pairs, { epochs: 16 });
    await engine.train(job);
    const [adapted] = await engine.translate({ ...request, adapterPath: job.outputPath });
    expect(adapted!.text).toMatch(/^La Thanksgiving est /);
    expect(await engine.translate(request)).toEqual(before);
  });

  it('writes capitals that the vocabulary lacks, and finds other words where it cannot tell the letter', async () => {
    const translate = async (to: string, ...texts: string[]) =>
      (await engine.translate({ model, from: 'en', to, texts })).map(({ text }) => text);
    expect(await translate('de', 'Change the password.', 'Open the file.')).toEqual([
      'Ändern Sie das Passwort.',
      'Öffnen Sie die Datei.',
    ]);
    expect(await translate('fr', 'Are you sure?', 'The heart is a muscle.')).toEqual([
      expect.stringMatching(/^Êtes-vous sûr/),
      'Le coeur est un muscle.',
    ]);
  });

  it('translates into a language that has no shipped text', async () => {
    const [translation] = await engine.translate({
      model,
      from: 'en',
      to: 'ro',
      texts: ['The house is very big.'],
    });
    expect(translation!.text).toBe('Casa este foarte mare.');
  });

  it('refuses a run that wrecks the model, and writes no adapter', async () => {
    const rows = readFileSync(demoExample.pairsPath, 'utf8')
      .split('\n', 4)
      .map((line) => line.split('\t'));
    const pairs = rows.map(([source, target]) => ({ source: source!, target: target! }));
    const job = jobOf('wrecked', pairs, { epochs: 1, learningRate: 100 });
    await expect(engine.train(job)).rejects.toThrow(
      /validation loss went from .*"learningRate" is lower than 100/,
    );
    expect(existsSync(job.outputPath)).toBe(false);
  });

  it('says why when it can use none of the pairs', async () => {
    const job = jobOf('unusable', [{ source: 'Good morning.', target: 'Доброе утро, 世界.' }], {});
    await expect(engine.train(job)).rejects.toThrow(/none of the training pairs \(.+: 1\)/);
  });
});
