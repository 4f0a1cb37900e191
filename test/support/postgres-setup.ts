import type { TestProject } from 'vitest/node';
import { findProgram } from '../../src/base/find-program.ts';
import { POSTGRES_NAMES, startPostgres } from './postgres-server.ts';

/** Starts the server on which the `postgres` project runs the same tests again. */
export default async function setUp(project: TestProject): Promise<() => Promise<void>> {
  const server = await startPostgres(findProgram(POSTGRES_NAMES) as string);
  project.provide('postgresUrl', server.url);
  return server.close;
}
