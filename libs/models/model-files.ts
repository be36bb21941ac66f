/** A base model on this machine's disk. */
export interface ModelFiles {
  /** A hub id such as `google-t5/t5-small`, or the absolute path of a local folder. */
  id: string;
  /** The hub commit, or a digest of a local folder's files. Equal revisions mean equal weights. */
  revision: string;
  /** Holds `config.json`, `tokenizer.json` and `model.safetensors`. */
  directory: string;
}
