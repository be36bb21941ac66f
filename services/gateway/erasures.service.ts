import { Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import type { ErasureRequest, Receipt, RowPlace } from '../../libs/contracts/erasures.js';
import type { Operation } from '../../libs/contracts/tasks.js';
import { errorMessage, InputError } from '../../libs/foundation/errors.js';
import { actualState, isGone, THIS_PROCESS } from '../../libs/platform/holder.js';
import { Operations } from '../../libs/platform/operations.js';
import type { DirectionRecord, Erasure } from '../../libs/store/erasure-repository.js';
import { TextSearch } from '../../libs/store/erasure-search.js';
import { textHash } from '../../libs/store/hashes.js';
import { newId, now } from '../../libs/store/rows.js';
import { Store } from '../../libs/store/store.js';
import { eraseInDirection } from './erasures-direction.js';
import { ErasureFiles } from './erasures-files.js';
import { Receipts, trainingsOf } from './erasures-receipts.js';
import { select, UnknownCorpusError } from './erasures-selection.js';

const NO_ROWS: Record<RowPlace, number> = {
  segments: 0,
  terms: 0,
  droppedRows: 0,
  corpora: 0,
  orderRows: 0,
  orderRecords: 0,
  testTranslations: 0,
  examples: 0,
  learnedHashes: 0,
  importRecords: 0,
  taskErrors: 0,
};

/** Thrown to undo a dry run, which does all that an erasure does to the database and so counts the same. */
class DryRun extends Error {
  constructor(readonly receipt: Receipt) {
    super();
  }
}

/**
 * One transaction erases the rows, bars the versions and queues their replacement, so the text is stored nowhere
 * on its way. The sweep that follows removes files and rewrites the database, and can be repeated.
 */
@Injectable()
export class ErasuresService implements OnApplicationBootstrap {
  readonly #logger = new Logger(ErasuresService.name);

  constructor(
    private readonly store: Store,
    private readonly files: ErasureFiles,
    private readonly receipts: Receipts,
    private readonly operations: Operations,
  ) {}

  /** Finishes the sweeps of processes that died. */
  async onApplicationBootstrap(): Promise<void> {
    const orphans = (await this.store.erasures.unswept()).filter(({ sweeper }) => isGone(sweeper!));
    await this.#sweep(orphans).catch((error: unknown) =>
      this.#logger.warn({ msg: 'sweep failed', err: error }),
    );
  }

  /** Repeated after an interruption, it goes on with the same erasure. */
  async start(request: ErasureRequest): Promise<Operation<Receipt>> {
    let erasure: Erasure;
    try {
      erasure = await this.store.transaction((transaction) => this.#eraseOrResume(transaction, request));
    } catch (error) {
      if (error instanceof DryRun) return { id: newId(), state: 'succeeded', result: error.receipt };
      throw error;
    }
    try {
      await this.#sweep(await this.store.erasures.unswept());
    } catch (error) {
      const state = 'The rows are erased and the versions barred, but files may still hold the text.';
      throw new Error(`${state} ${errorMessage(error)} Run the command again to finish.`, { cause: error });
    }
    for (const trainingId of trainingsOf(erasure)) this.operations.follow(trainingId);
    return this.receipts.status(erasure.id);
  }

  async #eraseOrResume(transaction: Store, request: ErasureRequest): Promise<Erasure> {
    const unfinished = request.dryRun ? undefined : await findUnfinished(transaction, request);
    const erasure = await this.#erase(transaction, request).catch((error: unknown) => {
      if (unfinished && error instanceof UnknownCorpusError) return undefined;
      throw error;
    });
    if (request.dryRun) throw new DryRun(await this.receipts.ofDryRun(transaction, erasure!));
    if (unfinished && !erasure?.record.found) {
      // What it left is swept again in any case, since this request may be for another text.
      await transaction.erasures.setSweeper(unfinished.id, THIS_PROCESS);
      return unfinished;
    }
    await transaction.erasures.add(erasure!);
    return erasure!;
  }

  async #erase(transaction: Store, request: ErasureRequest): Promise<Erasure> {
    const { domain, retrain } = request;
    const selections = await select(transaction, request);
    await endImports(transaction, domain);
    const id = newId();
    const rows = { ...NO_ROWS };
    const directions: DirectionRecord[] = [];
    for (const selection of selections) {
      const { trail, record } = await eraseInDirection(transaction, selection, { id, retrain });
      for (const place of Object.keys(rows) as RowPlace[]) rows[place] += trail.counts[place] ?? 0;
      if (record) directions.push(record);
    }
    if (selections.length === 0) {
      const search = new TextSearch(request.text!);
      await transaction.erasures.eraseRecords({
        domain,
        isQuotedIn: (text) => search.isIn(text),
        count: (place, count) => (rows[place] += count),
      });
    }
    const directionIds = directions.map(({ directionId }) => directionId);
    const record = {
      by: request.corpus === undefined ? ('text' as const) : ('corpus' as const),
      corpora: selections.flatMap(({ corpora }) => corpora.map((corpus) => corpus.id)),
      found: Object.values(rows).some((count) => count > 0),
      erased: { ...rows, ...(await this.files.count({ store: transaction, directionIds })) },
      directions,
    };
    return { id, domain, requestKey: keyOf(request), record, sweeper: THIS_PROCESS, createdAt: now() };
  }

  /** Also where nothing was found: rows that were deleted in other ways linger too. */
  async #sweep(erasures: Erasure[]): Promise<void> {
    if (erasures.length === 0) return;
    for (const { record } of erasures) {
      const directionIds = record.directions.map(({ directionId }) => directionId);
      await this.store.transaction(async (store) => {
        for (const id of directionIds) await store.directions.lock(id);
        await this.files.remove({ store, directionIds });
      });
    }
    await this.store.erasures.compact();
    for (const { id } of erasures) await this.store.erasures.setSweeper(id, null);
  }
}

/** The whole hash of a short text would give the text away; one byte of it fits countless others. */
function keyOf({ corpus, text = '', from, to }: ErasureRequest): string {
  return textHash(JSON.stringify([corpus, textHash(text).slice(0, 2), from, to]));
}

/** The newest erasure of the same request, if its sweep or one of its trainings has not ended. */
async function findUnfinished({ erasures, tasks, trainings }: Store, request: ErasureRequest) {
  const erasure = (await erasures.list(request.domain)).findLast(
    ({ requestKey }) => requestKey === keyOf(request),
  );
  // A request not to retrain does not take up another's trainings.
  if (!erasure || (!request.retrain && trainingsOf(erasure).length > 0)) return undefined;
  let isUnfinished = erasure.sweeper !== null;
  for (const id of trainingsOf(erasure)) {
    const task = await tasks.current(id);
    isUnfinished ||= (await trainings.get(id)).state === 'open' && task?.state !== 'failed';
  }
  return isUnfinished ? erasure : undefined;
}

/** An import that went on after the erasure could bring the text back. */
async function endImports({ tasks }: Store, domain: string): Promise<void> {
  for (const task of await tasks.unfinished('import')) {
    if (task.domain !== domain) continue;
    if (actualState(task) === 'running') {
      throw new InputError(
        `An import into ${domain} is running, and may bring the same text. ` +
          'Wait for it (attune tasks shows how far it is) or stop it, then run this command again.',
      );
    }
    await tasks.cancel(task);
  }
}
