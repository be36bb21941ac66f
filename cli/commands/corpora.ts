import type { Command } from 'commander';

export function registerCorpora(_program: Command): void {}
