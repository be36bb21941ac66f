/** None of these holds any of the user's text. */
export interface StudyTables {
  studies: { id: string; request: string; result: string | null; created_at: string };
  /** Shared by all studies: `id` is a digest of everything that decides the outcome. */
  study_runs: { id: string; outcome: string; chrf_counts: string; created_at: string };
  /** `run_id` names the model that was asked. */
  study_uncertainties: { run_id: string; text_hash: string; nats: number };
}
