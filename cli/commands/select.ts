import type { Command } from 'commander';

export function registerSelect(_program: Command): void {}
