import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { OrderView } from '../libs/contracts/orders.js';
import type { TrainingResult } from '../libs/contracts/versions.js';
import { readRows } from '../libs/formats/read.js';
import { readTsv } from '../libs/formats/tsv.js';
import type { Row } from '../libs/formats/units.js';
import { writerFor } from '../libs/formats/write.js';
import { demoExample } from '../libs/foundation/examples.js';
import { splitKey } from '../libs/text/keys.js';
import { writeOutput } from './files.js';
import { importFiles } from './importing.js';
import { placeOrder, writeOrder } from './ordering.js';
import { formatAmounts } from './output/order-report.js';
import { printNote } from './output/print.js';
import { formatCount, formatSigned } from './output/units.js';
import type { Session } from './session.js';

const ROUND_WORDS = 2500;

const { domain, from, to, model, pairsPath, morePairsPath, testPath } = demoExample;
const DIRECTION = { domain, from, to };
const POOL_PATHS = [pairsPath, morePairsPath];

/** Takes the steps that `folder`, the demo's home, does not show as done. So it resumes, and buys nothing twice. */
export async function runDemoLoop(
  session: Session,
  folder: string,
  rounds: number,
): Promise<{ orders: OrderView[]; trained: TrainingResult }> {
  const { api } = session;
  const placed = async () =>
    (await api.get<OrderView[]>('/v1/orders', DIRECTION))
      .filter(({ state }) => state !== 'cancelled')
      .toSorted((first, second) => first.createdAt.localeCompare(second.createdAt));
  await importPool(session);
  const earlier = await placed();
  for (let round = Math.max(1, earlier.length); ; round++) {
    const path = join(folder, `order-${round}.xlf`);
    const order =
      earlier[round - 1] ?? (await placeOrder(session, { ...DIRECTION, words: ROUND_WORDS }, path));
    printNote(`\nRound ${round}\n  Order: ${formatAmounts(order)}, picked from the pool. See ${path}`);
    if (order.state === 'open') {
      await writeOrder(api, order.id, path, {});
      await deliver(session, path, join(folder, `order-${round}-translated.xlf`));
    }
    const trained = await api.operate<TrainingResult>('/v1/trainings', DIRECTION);
    session.progress.clear();
    const { version, gain, gate } = trained;
    printNote(
      `  Training: version ${version}, ${formatSigned(gain.chrf)} chrF against the base model. Gate: ${gate.verdict}.`,
    );
    if (round >= rounds) return { orders: await placed(), trained };
  }
}

async function importPool(session: Session): Promise<void> {
  const files = [
    ...POOL_PATHS.map((path) => ({ path, role: 'pool' as const })),
    { path: testPath, role: 'test' as const },
  ];
  const { totals } = (await importFiles(session, files, { ...DIRECTION, model })).directions[0]!;
  printNote(
    `Pool: ${formatCount(totals.pool)} untranslated sentences. ` +
      `${formatCount(totals.test)} others, with translations, are kept to test on.`,
  );
}

/** Plays the translator. */
async function deliver(session: Session, orderPath: string, path: string): Promise<void> {
  const translations = new Map<string, string>();
  for (const shipped of POOL_PATHS) {
    for await (const { source, target } of readTsv(createReadStream(shipped), shipped))
      translations.set(splitKey(source), target);
  }
  const order = { name: orderPath, read: () => createReadStream(orderPath) };
  const rows: Row[] = [];
  for await (const batch of readRows([order], { shape: 'source', from })) {
    rows.push(
      ...batch.map(({ id, source }) => ({ id, source, target: translations.get(splitKey(source)) ?? '' })),
    );
  }
  await writeOutput(path, writerFor(path)(Readable.from([rows]), { from, to, shape: 'pairs' }));
  await importFiles(session, [{ path, role: 'pairs' }], DIRECTION);
  printNote(
    '  Translations: filled in from the shipped medical pairs, in place of a translator. Nothing is really paid.',
  );
}
