import { createHash } from 'node:crypto';
import { inject, onTestFinished } from 'vitest';
import { runSql } from './postgres-server.ts';

declare module 'vitest' {
  interface ProvidedContext {
    postgresUrl?: string;
  }
}

const made = new Map<string, Promise<string>>();

/** A new database on the server at `serverUrl`, dropped when the test ends. The same `key` gives the same one. */
export function createDatabase(serverUrl: string, key: string): Promise<string> {
  const name = `test_${createHash('sha256').update(key).digest('hex').slice(0, 16)}`;
  if (!made.has(name)) {
    made.set(
      name,
      runSql(serverUrl, `create database ${name}`).then(() => new URL(name, serverUrl).href),
    );
    onTestFinished(() => runSql(serverUrl, `drop database ${name} with (force)`).catch(() => {}));
  }
  return made.get(name) as Promise<string>;
}

/** In the `postgres` project, the database that stands in for a data folder's SQLite file. Otherwise undefined. */
export async function databaseUrlFor(dataDir: string): Promise<string | undefined> {
  const serverUrl = inject('postgresUrl');
  return serverUrl === undefined ? undefined : createDatabase(serverUrl, dataDir);
}
