import { sql } from 'kysely';
import { SetupError } from '../base/setup-error.ts';
import type { Database } from './database.ts';
import { exclusively } from './locks.ts';

type AnyTables = Record<string, Record<string, unknown>>;

/** Rows can be whole images, so a batch is small. */
const BATCH = 100;
/** Each database keeps these for itself. */
const OWN_TABLE = /^(?:sqlite_|schema_migrations$|memory_index)/;

/** Copies every row of a SQLite database into an empty, migrated PostgreSQL one: all or nothing. Returns the counts. */
export function copyToPostgres(source: Database, target: Database): Promise<Record<string, number>> {
  // The source's transaction holds its write lock, so what is copied is one moment of it.
  return source.transaction().execute((from) =>
    exclusively(target.withTables<AnyTables>(), 'copy', async (to) => {
      // In the order of their making, which puts a table after those that it points to.
      const made = await sql<{
        name: string;
      }>`select name from sqlite_master where type = 'table' order by rowid`.execute(from);
      const counts: Record<string, number> = {};
      for (const { name } of made.rows.filter((table) => !OWN_TABLE.test(table.name))) {
        if (await to.selectFrom(name).selectAll().limit(1).executeTakeFirst()) {
          throw new SetupError(`The PostgreSQL database is not empty: "${name}" has rows. Nothing was copied.`);
        }
        counts[name] = 0;
        for (let after = -1; ; ) {
          const { rows } = await sql<{ copied_rowid: number }>`
            select rowid as copied_rowid, * from ${sql.table(name)} where rowid > ${after} order by rowid limit ${BATCH}`.execute(
            from,
          );
          if (rows.length === 0) break;
          await to
            .insertInto(name)
            .values(rows.map(({ copied_rowid: _, ...row }) => row))
            .execute();
          counts[name] += rows.length;
          after = rows.at(-1)?.copied_rowid ?? after;
        }
      }
      await sql`select setval(pg_get_serial_sequence('memories', 'seq'), max(seq)) from memories`.execute(to);
      return counts;
    }),
  );
}
