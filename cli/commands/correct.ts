import type { Command } from 'commander';

export function registerCorrect(_program: Command): void {}
