export interface Progress {
  /** What is being done, in words for a person: "Downloading model.safetensors", "Training". */
  stage: string;
  done: number;
  total: number;
  unit: 'bytes' | 'steps' | 'segments' | 'runs';
}

/** What every long call takes. An aborted call rejects with `signal.reason`. */
export interface Supervision {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
