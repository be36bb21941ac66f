export interface DomainTables {
  /** Only what the user set, as JSON, so that the rest follows the defaults. */
  domain_settings: { domain_id: string; settings: string };
  /** The open trainings that nobody asked for by name, each with the process that is to see it through. */
  automatic_rounds: { training_id: string; holder: string };
}
