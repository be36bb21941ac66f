/** Scores for a part of the output vocabulary: `values[i]` is the logit of `tokens[i]`. */
export interface Logits {
  tokens: Int32Array;
  values: Float32Array;
}

/** A beam of the next step: the last step's beam `parent`, followed by `token`. */
export interface Extension {
  parent: number;
  token: number;
}

/** One sentence inside a decoder. It starts with one beam, which holds the start token. */
export interface Lane {
  /** The last step's scores for what follows a beam. No token is in two parts. */
  logits(beam: number): Logits[];
  /** The same for one token, which need not be among those. */
  logit(beam: number, token: number): number;
  /** The last step's attention to each source token, which shows what a beam is about to translate. */
  attention(beam: number): Float32Array;
  /** Sets the next step's beams. After a step, every lane must either extend or leave. */
  extend(beams: readonly Extension[]): void;
  leave(): void;
}

/** What search needs of a model. Sentences join and leave between steps. */
export interface Decoder {
  readonly endToken: number;
  /** `offered` has, for each source, further tokens that its lane must score. */
  join(sources: readonly (readonly number[])[], offered?: readonly (readonly number[])[]): Promise<Lane[]>;
  /** Advances every lane by one token. */
  step(): Promise<void>;
}
