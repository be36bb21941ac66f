import { printableLines } from './printable.js';

/** Writes a result for a person to standard output. */
export function print(text = ''): void {
  process.stdout.write(`${printableLines(text)}\n`);
}

/** Writes a remark that is no part of the result to standard error. */
export function printNote(text: string): void {
  process.stderr.write(`${printableLines(text)}\n`);
}

/** Writes the one JSON value of a `--json` command. */
export function printJson(value: unknown): void {
  // JSON.stringify escapes only the C0 controls; `\uXXXX` for the others is the same JSON value.
  print(JSON.stringify(value, null, 2));
}

/** Writes a command's result in the form that was asked for. */
export function printResult<T>(
  { json }: { json?: boolean },
  result: T,
  describe: (result: T) => string,
): void {
  if (json) printJson(result);
  else print(describe(result));
}
