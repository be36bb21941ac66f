import type { Command } from 'commander';

export function registerForget(_program: Command): void {}
