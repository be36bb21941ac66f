// Free of imports, because the command line lists these in its help.
export const STRATEGIES = ['default', 'random', 'sif-tail', 'uncertainty', 'clusters', 'coverage'] as const;
export type Strategy = (typeof STRATEGIES)[number];
