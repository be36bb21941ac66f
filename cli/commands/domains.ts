import type { Command } from 'commander';

export function registerDomains(_program: Command): void {}
