import { type ChildProcessByStdio, spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { installedPath } from '../libs/foundation/installation.js';

export const WORK_DIRECTORY = installedPath('bench', '.work');

/** The Python of the benchmark's own environment, which is made on first use and when the requirements change. */
export function ownPython(): string {
  const environment = join(WORK_DIRECTORY, 'venv');
  const python = join(environment, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  const requirementsPath = installedPath('bench', 'requirements.txt');
  const requirements = readFileSync(requirementsPath, 'utf8');
  const receipt = join(environment, 'installed.txt');
  if (existsSync(receipt) && readFileSync(receipt, 'utf8') === requirements) return python;

  for (const [command, ...words] of [
    ['python3', '-m', 'venv', environment],
    [python, '-m', 'pip', 'install', '--requirement', requirementsPath],
  ]) {
    if (spawnSync(command!, words, { stdio: ['ignore', process.stderr, 'inherit'] }).status !== 0) {
      throw new Error(
        `"${command} ${words.join(' ')}" failed. Give --python one that has ${requirementsPath}.`,
      );
    }
  }
  writeFileSync(receipt, requirements);
  return python;
}

/** A long-lived script of `peers/`, which answers one call at a time. It ends when its input does. */
export class PythonProcess {
  readonly #script: string;
  readonly #process: ChildProcessByStdio<Writable, Readable, null>;
  readonly #answers: AsyncIterator<string, undefined>;
  readonly #ended: Promise<string>;

  constructor(python: string, script: string, environment: Record<string, string> = {}) {
    this.#script = script;
    this.#process = spawn(python, [installedPath('bench', 'peers', script)], {
      env: { ...process.env, HF_HUB_OFFLINE: '1', ...environment },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.#ended = new Promise((resolve) => {
      this.#process.on('error', (error) => resolve(error.message));
      this.#process.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
    });
    // A write fails only when the process is gone, which `call` reports.
    this.#process.stdin.on('error', () => undefined);
    this.#answers = createInterface(this.#process.stdout)[Symbol.asyncIterator]();
  }

  get pid(): number {
    return this.#process.pid!;
  }

  async call<Answer>(call: string, parameters: object = {}): Promise<Answer> {
    this.#process.stdin.write(`${JSON.stringify({ call, ...parameters })}\n`);
    const { value } = await this.#answers.next();
    if (value === undefined)
      throw new Error(`${this.#script} ended during "${call}" (${await this.#ended}).`);
    return JSON.parse(value) as Answer;
  }

  async close(): Promise<void> {
    this.#process.stdin.end();
    await this.#ended;
  }
}
