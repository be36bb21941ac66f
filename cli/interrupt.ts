import { printNote } from './output/print.js';

/** npm and npx pass on a Ctrl-C that the terminal has already sent, so it arrives twice at once. */
const ECHO_MS = 1000;

/** Aborts at Ctrl-C, SIGTERM or SIGHUP. A second Ctrl-C ends the process at once, which the store survives too. */
export function watchInterrupts(message: string): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      if (!controller.signal.aborted) {
        firstAt = performance.now();
        controller.abort(new Error(message));
      } else if (performance.now() - firstAt > ECHO_MS) {
        printNote(`\nattune: ${message}`);
        process.exit(1);
      }
    });
  }
  return controller.signal;
}
