export interface VectorTables {
  /** One for each operation that has asked the embedding service. Its texts and results are blobs. */
  measurements: {
    operation_id: string;
    direction_id: string;
    /** Shards that have yet to succeed. */
    shards_left: number;
  };
}
