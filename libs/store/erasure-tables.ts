export interface ErasureTables {
  erasures: {
    id: string;
    domain: string;
    /** By which the same command finds its interrupted erasure. */
    request_key: string;
    /** JSON. */
    record: string;
    /** The process that is to remove the files; null once they are gone. */
    sweeper: string | null;
    created_at: string;
  };
  barred_versions: { direction_id: string; number: number; erasure_id: string };
}
