import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import type { DirectionImport, FileImport, ImportRequest } from '../../libs/contracts/corpora.js';
import { sumCounts } from '../../libs/contracts/import-counts.js';
import type { Role } from '../../libs/contracts/roles.js';
import { checkTrainable } from '../../libs/contracts/trainable.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Attempt } from '../../libs/platform/attempt.js';
import { queueAutomaticRound } from '../../libs/platform/automatic-rounds.js';
import { TaskWorker, type TaskHandler } from '../../libs/platform/task-worker.js';
import { MODEL_SOURCE, type ModelSource } from '../../libs/platform/tokens.js';
import { Uploads } from '../../libs/platform/uploads.js';
import type { Direction, NewDirection } from '../../libs/store/direction-repository.js';
import { now } from '../../libs/store/rows.js';
import type { StagingRepository } from '../../libs/store/staging-repository.js';
import { feedsMemory } from '../../libs/store/staging-segments.js';
import { Store } from '../../libs/store/store.js';
import { AlignmentCheck } from './alignment-check.js';
import { byFile, listed, nothingLeft } from './counts.js';
import { gatherLots, type Destination } from './destinations.js';
import { ImportLanguages, sameLanguages } from './import-languages.js';
import { checkSameBase, ImportModels } from './import-models.js';
import { Intake } from './intake.js';
import { OrderBook } from './order-book.js';
import { Publication, type ImportStamp } from './publish.js';
import { Returns } from './returns.js';

const MODEL_CHECKED_ROLES: readonly Role[] = ['pairs', 'general'];

/** A direction whose staged rows have been through every check that needs no lock. */
type Ready = Destination & NewDirection & Pick<DirectionImport, 'unchecked'>;

/** Reads an import's files into a staging table, cleans them there, then stores all of them in one transaction. */
@Injectable()
export class IngestionService implements TaskHandler, OnModuleInit {
  /** A second try would read the same files to the same end. */
  readonly maxFailures = 1;

  constructor(
    private readonly store: Store,
    private readonly uploads: Uploads,
    private readonly alignment: AlignmentCheck,
    private readonly worker: TaskWorker,
    @Inject(MODEL_SOURCE) private readonly models: ModelSource,
  ) {}

  onModuleInit(): void {
    this.worker.register('import', this);
  }

  async queue(importId: string): Promise<void> {
    const { request } = await this.store.imports.get(importId);
    await this.store.tasks.record({
      operationId: importId,
      kind: 'import',
      domain: request.domain,
      directionId: null,
    });
  }

  async run(attempt: Attempt): Promise<void> {
    const { request } = await this.store.imports.get(attempt.task.operationId);
    try {
      await this.store.withStaging((store) => this.#import(store, request, attempt));
    } catch (error) {
      // After an abort the files are for whoever takes the task next.
      if (!attempt.signal.aborted) await this.#removeUploads(request);
      throw error;
    }
  }

  async #import(store: Store, request: ImportRequest, attempt: Attempt): Promise<void> {
    const { staging } = store;
    const { domain } = request;
    const existing = await store.directions.list({ domain });
    const languages = new ImportLanguages(request, existing);
    const models = new ImportModels(request, existing, this.models, attempt);
    for (const direction of languages.named()) await models.check(direction);

    // The files come next, so that a bad one is refused before the default model is downloaded.
    const returns = new Returns(await OrderBook.open(store.deliveries, domain), request);
    const intake = new Intake(request, languages, staging, returns);
    await intake.read(this.uploads, attempt);
    await checkUsable(staging, intake, request, languages.targets, returns);
    const ready: Ready[] = [];
    for (const destination of await gatherLots(intake.lots, languages, staging)) {
      ready.push({ ...destination, domain, model: await models.of(destination) });
    }
    for (const one of ready) {
      const stored = existing.find((direction) => sameLanguages(direction, one));
      one.unchecked = await this.#clean(staging, one, { stored, keep: request.keep, attempt });
    }

    attempt.signal.throwIfAborted();
    const stamp = {
      importId: attempt.task.operationId,
      importedAt: now(),
      lastPosition: intake.lastPosition,
    };
    await attempt.complete(async (transaction) => {
      await storeAll(transaction, ready, request, stamp, returns);
      // Before the commit, so that whoever sees the result finds no copy of the files.
      await this.#removeUploads(request);
    }, store);
  }

  async #removeUploads({ files }: ImportRequest): Promise<void> {
    for (const { upload } of files) await this.uploads.remove(upload);
  }

  async #clean(
    staging: StagingRepository,
    direction: Ready,
    { stored, keep, attempt }: { stored?: Direction; keep: ImportRequest['keep']; attempt: Attempt },
  ): Promise<DirectionImport['unchecked']> {
    for (const { number, role } of direction.lots) await staging.lot(number, role).dropDuplicates();
    const checked = direction.lots.filter(
      ({ role }) => MODEL_CHECKED_ROLES.includes(role) && !keep.includes('misaligned'),
    );
    // The model is slow, so it sees only what is new.
    if (stored)
      for (const { number, role } of checked)
        await staging.dropKnown({ number, role, directionId: stored.id });
    return this.alignment.run(
      checked.map(({ number, role }) => staging.lot(number, role)),
      direction,
      attempt,
    );
  }
}

/** Refuses an import in which a role, or a target language that was asked for, has no usable row. */
async function checkUsable(
  staging: StagingRepository,
  { lots }: Intake,
  { files }: ImportRequest,
  targets: readonly string[],
  returns: Returns,
): Promise<void> {
  const wanted = [
    ...[...new Set(files.map(({ role }) => role))].map((role) => ({
      purpose: `to import as ${role}`,
      files: files.filter((file) => file.role === role),
      lots: lots.filter((lot) => lot.role === role),
    })),
    ...targets.map((to) => ({
      purpose: `for ${to}`,
      files,
      lots: lots.filter((lot) => lot.languages?.to === to),
    })),
  ];
  for (const one of wanted) {
    if (one.lots.some(({ usable }) => usable > 0)) continue;
    if (one.lots.length > 0) throw await nothingLeft(staging, one.lots, one.purpose, returns);
    throw new InputError(
      `There is no text ${one.purpose} in ${listed(one.files.map(({ name }) => name))}. Check the file.`,
    );
  }
}

async function storeAll(
  transaction: Store,
  ready: readonly Ready[],
  { domain, forTraining }: ImportRequest,
  stamp: ImportStamp,
  returns: Returns,
): Promise<void> {
  const directions: DirectionImport[] = [];
  for (const wanted of ready) {
    const { id } = await transaction.directions.create(wanted);
    if (wanted.model) await transaction.directions.setModel(id, wanted.model);
    const direction = await transaction.directions.lock(id);
    checkSameBase(direction, wanted.model);
    const result = await new Publication(transaction, direction, wanted.lots, stamp, returns).run();
    // An import for training is followed by a training of the user's own. Any other, even a repeated one, may
    // bring what a round lacked or take up one that was stopped.
    const mayBeDue = !forTraining && result.files.some(({ role }) => feedsMemory(role) || role === 'test');
    const round = mayBeDue ? await queueAutomaticRound(transaction, direction) : null;
    directions.push({ ...result, unchecked: wanted.unchecked, round });
  }

  const files = byFile(directions.flatMap((direction) => direction.files));
  for (const role of new Set(files.map((file) => file.role))) {
    if (files.some((file) => file.role === role && isHeld(file))) continue;
    const lots = ready.flatMap((direction) => direction.lots).filter((lot) => lot.role === role);
    throw await nothingLeft(transaction.staging, lots, `to import as ${role}`, returns);
  }
  if (forTraining)
    for (const { totals, to } of directions) checkTrainable(totals, directions.length > 1 ? to : undefined);
  const orders = directions.flatMap((direction) => direction.orders);
  await transaction.imports.finish(stamp.importId, {
    domain,
    ...sumCounts(files),
    files,
    orders,
    directions,
  });
}

/** Whether the direction holds any row of the file, from this import or an earlier one. */
function isHeld({ role, kept, dropped }: FileImport): boolean {
  return kept > 0 || 'alreadyImported' in dropped || (feedsMemory(role) && 'heldOut' in dropped);
}
