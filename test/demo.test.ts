import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { runDemoLoop } from '../cli/demo-loop.js';
import { ProgressDisplay } from '../cli/output/progress.js';
import { demoExample } from '../libs/foundation/examples.js';
import { TestApp } from './support/test-app.js';

test('the demo gets every ordered row back, and buys nothing twice when it is run again', async () => {
  const notes = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const app = await TestApp.start();
  const session = { api: app.api, progress: new ProgressDisplay(), signal: new AbortController().signal };
  expect((await runDemoLoop(session, app.home, 1)).orders).toHaveLength(1);
  const { orders, trained } = await runDemoLoop(session, app.home, 2);

  expect(orders.map(({ state }) => state)).toEqual(['complete', 'complete']);
  expect(trained.version).toBe(2);
  const { pairsPath, morePairsPath } = demoExample;
  const shipped = [pairsPath, morePairsPath].map((path) => readFileSync(path, 'utf8')).join('');
  const { source, target } = app.compute.trainings[0]!.pairs[0]!;
  expect(shipped).toContain(`${source}\t${target}\n`);
  expect(notes.mock.calls.join('')).toContain('filled in from the shipped medical pairs');

  expect(await runDemoLoop(session, app.home, 2)).toMatchObject({
    orders,
    trained: { version: 2, reused: true },
  });
});
