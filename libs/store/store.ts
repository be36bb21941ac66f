import { Kysely } from 'kysely';
import { CorpusRepository } from './corpus-repository.js';
import { DirectionRepository } from './direction-repository.js';
import { ErasureRepository } from './erasure-repository.js';
import { ImportRepository } from './import-repository.js';
import { LedgerRepository } from './ledger-repository.js';
import { MemoryRepository } from './memory-repository.js';
import { migrate } from './migrate.js';
import { OutboxRepository } from './outbox-repository.js';
import { SegmentRepository } from './segment-repository.js';
import { sqliteDialect } from './sqlite-dialect.js';
import { StagingRepository } from './staging-repository.js';
import type { Database, Tables } from './tables.js';
import { TaskRepository } from './task-repository.js';
import { TermRepository } from './term-repository.js';
import { TrainingRepository } from './training-repository.js';
import { TranslationRepository } from './translation-repository.js';
import { VersionRepository } from './version-repository.js';
import { OrderRepository } from './order-repository.js';
import { DeliveryRepository } from './delivery-repository.js';
import { StudyRepository } from './study-repository.js';
import { VectorRepository } from './vector-repository.js';
import { DomainRepository } from './domain-repository.js';
import { SpendingRepository } from './spending-repository.js';
import { WithholdingRepository } from './withholding-repository.js';

/** The repositories, bound to the pool, to one connection or to one transaction. */
export class Store {
  readonly corpora: CorpusRepository;
  readonly directions: DirectionRepository;
  readonly erasures: ErasureRepository;
  readonly imports: ImportRepository;
  readonly ledger: LedgerRepository;
  readonly memory: MemoryRepository;
  readonly outbox: OutboxRepository;
  readonly segments: SegmentRepository;
  readonly staging: StagingRepository;
  readonly tasks: TaskRepository;
  readonly terms: TermRepository;
  readonly trainings: TrainingRepository;
  readonly translations: TranslationRepository;
  readonly versions: VersionRepository;
  readonly withholding: WithholdingRepository;
  readonly orders: OrderRepository;
  readonly deliveries: DeliveryRepository;
  readonly studies: StudyRepository;
  readonly vectors: VectorRepository;
  readonly domains: DomainRepository;
  readonly spending: SpendingRepository;
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
    this.corpora = new CorpusRepository(database);
    this.directions = new DirectionRepository(database);
    this.erasures = new ErasureRepository(database);
    this.imports = new ImportRepository(database);
    this.ledger = new LedgerRepository(database);
    this.memory = new MemoryRepository(database);
    this.outbox = new OutboxRepository(database);
    this.segments = new SegmentRepository(database);
    this.staging = new StagingRepository(database);
    this.tasks = new TaskRepository(database, this.ledger);
    this.terms = new TermRepository(database);
    this.trainings = new TrainingRepository(database, this.directions, this.tasks);
    this.translations = new TranslationRepository(database);
    this.versions = new VersionRepository(database);
    this.orders = new OrderRepository(database);
    this.deliveries = new DeliveryRepository(database);
    this.studies = new StudyRepository(database);
    this.vectors = new VectorRepository(database);
    this.domains = new DomainRepository(database);
    this.spending = new SpendingRepository(database);
    this.withholding = new WithholdingRepository(database);
  }

  static async openSqlite(path: string): Promise<Store> {
    const database = new Kysely<Tables>({ dialect: sqliteDialect(path) });
    try {
      await migrate(database, path);
    } catch (error) {
      await database.destroy();
      throw error;
    }
    return new Store(database);
  }

  /** Inside `work`, write only through the store that it is given: any other write waits for this one. */
  transaction<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.#database.transaction().execute((transaction) => work(new Store(transaction)));
  }

  /** Gives `work` a store with an empty staging table, which no other sees and which a crash cannot leave. */
  withStaging<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.#database.connection().execute(async (connection) => {
      const store = new Store(connection);
      await store.staging.create();
      try {
        return await work(store);
      } finally {
        // On a full disk even this can fail. The table goes with the connection, or at the next `create`.
        await store.staging.drop().catch(() => undefined);
      }
    });
  }

  close(): Promise<void> {
    return this.#database.destroy();
  }
}
