import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{app,cli,libs,services,test}/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
