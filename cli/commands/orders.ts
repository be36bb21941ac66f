import type { Command } from 'commander';

export function registerOrders(_program: Command): void {}
