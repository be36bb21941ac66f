export interface CachedModelView {
  id: string;
  revision: string;
  bytes: number;
  /** The domains that are built on this revision. */
  domains: string[];
}
