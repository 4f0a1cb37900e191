import { defineConfig } from 'vitest/config';
import { findProgram } from './src/base/find-program.ts';
import { POSTGRES_NAMES } from './test/support/postgres-server.ts';

/** What touches the database runs on both. Without PostgreSQL, test/postgres.test.ts says that these were left out. */
const postgres = {
  extends: true as const,
  test: {
    name: 'postgres',
    globalSetup: 'test/support/postgres-setup.ts',
    include: [
      'src/{gate/meter,vault/vault,store/open-database,store/statement}.test.ts',
      'test/{accounts,accounts-github,accounts-isolation,accounts-oidc,approvals,artifacts,audit,chat,conversations,http,jobs,kill,memory,operations,providers-tools,telegram*}.test.ts',
    ],
  },
};

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: { name: 'main', include: ['src/**/*.test.ts', 'ui/**/*.test.{ts,tsx}', 'test/**/*.test.ts'] },
      },
      ...(findProgram(POSTGRES_NAMES) ? [postgres] : []),
    ],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
    coverage: {
      include: ['src/**/*.ts'],
      reporter: ['text-summary'],
      reportOnFailure: true,
      thresholds: { lines: 80, statements: 80, functions: 80, branches: 80 },
    },
  },
});
