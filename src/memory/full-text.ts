// The one place that knows the database's full-text search.
import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import type { Database } from '../store/database.ts';
import { termsOf } from './words.ts';

/** Digits, which the stemmer ignores. Each user's words then have their own lists in the index. */
function prefixFor(userId: string): string {
  return String(createHash('sha256').update(userId).digest().readUInt32BE()).padStart(10, '0');
}

/** What goes in an entry's `terms` column. */
export function indexedTerms(userId: string, text: string): string {
  const prefix = prefixFor(userId);
  return termsOf(text)
    .map((term) => prefix + term)
    .join(' ');
}

/** The ids of the newest entries that hold `term`. The limit keeps a common word as quick as a rare one. */
export async function idsWithTerm(db: Database, userId: string, term: string, limit: number): Promise<string[]> {
  const phrase = `"${prefixFor(userId)}${term}"`;
  const { rows } = await sql<{ id: string }>`
    select id from memories where seq in (
      select rowid from memory_index where memory_index match ${phrase} order by rowid desc limit ${limit}
    )`.execute(db);
  return rows.map(({ id }) => id);
}
