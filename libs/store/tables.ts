import type { Kysely } from 'kysely';
import type { DropReason } from '../contracts/import-counts.js';
import type { EventName } from '../contracts/events.js';
import type { Role, SegmentSet } from '../contracts/roles.js';
import type { TaskKind, TaskState } from '../contracts/tasks.js';
import type { TermStatus } from '../foundation/terms.js';
import type { DomainTables } from './domain-tables.js';
import type { OrderTables } from './order-tables.js';
import type { StudyTables } from './study-tables.js';
import type { VectorTables } from './vector-tables.js';
import type { ErasureTables } from './erasure-tables.js';

/** What a segment is used for. A `withheld` one is too like a held-out segment to be trained on or ordered. */
export type Split = SegmentSet | 'withheld';

/** JSON is stored as text, and times as ISO 8601 text in UTC, which every database orders alike. */
type Json = string;
type Time = string;

export interface Tables extends ErasureTables, DomainTables, OrderTables, StudyTables, VectorTables {
  store_format: { version: number };
  domains: { id: string; name: string; created_at: Time };
  directions: {
    id: string;
    domain_id: string;
    source_language: string;
    target_language: string;
    model_id: string | null;
    model_revision: string | null;
    revision: number;
    /** The highest position ever given to a segment, so that none is used again after an erasure. */
    last_position: number;
    live_version: number;
    /** The versions that were live before, oldest first. */
    earlier_live: Json;
    created_at: Time;
  };
  imports: { id: string; request: Json; result: Json | null; created_at: Time };
  /** `digest` is equal for the same file read in the same way; it is empty for a corpus that grows row by row. */
  corpora: { id: string; direction_id: string; name: string; role: Role; digest: string; created_at: Time };
  segments: {
    direction_id: string;
    /** Rises with each import, so "all that a training saw" is one number. */
    position: number;
    corpus_id: string;
    split: Split;
    source: string;
    target: string;
    source_hash: string;
    pair_hash: string;
    /** 0 for a segment that the memory never offers, 1 for an imported pair, 2 for a correction; -1 for a delivery that was replaced. The higher wins. */
    memory_rank: number;
    /** The date that its file gives, else that of its import. It moves on when the pair comes again, newer. */
    changed_at: Time;
    /** Its inline codes, id and note, if it has any. */
    details: Json | null;
  };
  /** What imports left out, and why. */
  dropped_rows: {
    direction_id: string;
    corpus_id: string;
    import_id: string;
    /** Rises within the import. */
    position: number;
    /** With its path inside an archive. */
    file: string;
    line: number | null;
    reason: DropReason | 'retired';
    /** May quote the row. */
    detail: string;
    source: string;
    target: string;
    /** Its inline codes, id and note, if it has any. */
    details: Json | null;
  };
  terms: {
    direction_id: string;
    position: number;
    corpus_id: string;
    source: string;
    /** Equal to the source where the status is `keep`. */
    target: string;
    status: TermStatus;
    /** Its id and note, if it has any. */
    details: Json | null;
  };
  /** Every source that a version was trained or validated on, shipped general text included. */
  learned_sources: { direction_id: string; source_hash: string };
  /** A temporary table of the connection that runs an import. */
  staged_rows: {
    position: number;
    /** The rows of one role in one direction are a lot. */
    lot: number;
    /** Those of them that one file gave are a part. */
    part: number;
    line: number;
    /** Set where the row is not to go to its role's own set. */
    split: Split | null;
    dropped: DropReason | null;
    detail: string | null;
    source: string;
    target: string;
    source_hash: string;
    pair_hash: string;
    /** Only as its file gives it. */
    changed_at: Time | null;
    status: TermStatus | null;
    details: Json | null;
  };
  trainings: {
    id: string;
    direction_id: string;
    recipe: Json;
    data_fingerprint: string;
    last_position: number;
    parent_version: number;
    version: number | null;
    state: 'open' | 'finished' | 'cancelled';
    created_at: Time;
  };
  versions: {
    direction_id: string;
    number: number;
    training_id: string;
    adapter_key: string;
    last_position: number;
    provenance: Json;
    evaluation: Json | null;
    test_fingerprint: string | null;
    created_at: Time;
  };
  translations: {
    direction_id: string;
    version: number;
    pipeline_revision: number;
    text_hash: string;
    translation: string;
  };
  ledger: {
    id: string;
    direction_id: string;
    kind: 'compute' | 'words';
    activity: TaskKind | 'translation' | 'post-editing';
    /** For words, the id of their order. */
    operation_id: string;
    /** For words, it counts the order's deliveries. */
    attempt: number;
    /** Seconds of wall time, or words. */
    quantity: number;
    micros: number;
    created_at: Time;
  };
  outbox: { id: string; operation_id: string; name: EventName; payload: Json; created_at: Time };
  tasks: {
    id: string;
    operation_id: string;
    kind: TaskKind;
    /** Tells an operation's tasks of one kind apart; 0 for the first or only one. */
    shard: number;
    domain: string;
    /** The direction whose ledger pays for the task; null for a task that runs no model. */
    direction_id: string | null;
    state: TaskState;
    attempt: number;
    failures: number;
    holder: string | null;
    lease_until: Time | null;
    /** How long the running attempt had lasted at its last sign of life, and at what price. */
    attempt_seconds: number;
    micros_per_hour: number;
    progress: Json | null;
    error: Json | null;
    created_at: Time;
  };
}

export type Database = Kysely<Tables>;
