import { CompiledQuery, type QueryResult } from 'kysely';
import type { Database } from './database.ts';
import { isPostgres } from './locks.ts';

/** Starts a statement that PostgreSQL is to plan once for each connection. Only for a few fixed texts. */
export const KEEP_PLAN = '/* keep plan */ ';

/**
 * Runs SQL with `$1`, `$2`… for its parameters. It is for what every tool call writes, where building and planning a
 * query would take as long as the write itself.
 */
export function runStatement<Tables>(
  db: Database<Tables>,
  text: string,
  parameters: unknown[],
): Promise<QueryResult<unknown>> {
  return db.executeQuery(CompiledQuery.raw(isPostgres(db) ? text : text.replaceAll('$', '?'), parameters));
}
