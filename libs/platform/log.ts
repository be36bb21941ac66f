import type { LoggerService } from '@nestjs/common';
import { destination, pino, type Logger } from 'pino';

/** JSON lines on standard error, for Nest's own messages and for every `Logger` of ours. Log ids, never users' text. */
export class JsonLog implements LoggerService {
  readonly #pino: Logger;

  constructor(level: string) {
    this.#pino = pino({ level }, destination({ fd: 2, sync: true }));
  }

  log(entry: unknown, context?: unknown): void {
    this.#pino.info(fields(entry, context));
  }

  warn(entry: unknown, context?: unknown): void {
    this.#pino.warn(fields(entry, context));
  }

  /** Nest puts a stack, or nothing, between the entry and its context. */
  error(entry: unknown, ...rest: unknown[]): void {
    this.#pino.error(fields(entry, rest.at(-1)));
  }

  debug(entry: unknown, context?: unknown): void {
    this.#pino.debug(fields(entry, context));
  }
}

function fields(entry: unknown, context: unknown): object {
  if (entry instanceof Error) return { context, err: entry };
  return typeof entry === 'object' ? { context, ...entry } : { context, msg: entry };
}
