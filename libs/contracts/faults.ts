import { errorMessage, InputError } from '../foundation/errors.js';

/** An error as it is stored and sent. Every failed request answers `{error: Fault}`. */
export interface Fault {
  /** `input` is the caller's to mend; `failure` may pass on another try. */
  kind: 'input' | 'failure';
  message: string;
}

export function toFault(error: unknown): Fault {
  return { kind: error instanceof InputError ? 'input' : 'failure', message: errorMessage(error) };
}

export function fromFault({ kind, message }: Fault): Error {
  return kind === 'input' ? new InputError(message) : new Error(message);
}
