import type { Command } from 'commander';

export function registerGlossary(_program: Command): void {}
