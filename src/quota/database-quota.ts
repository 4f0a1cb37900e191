import type { Database } from '../store/database.ts';
import { type Counter, currentUsage, firstFull, type QuotaStore, type Usage } from './counters.ts';

type Tables = { quota_counters: { key: string; used: number; reset_at: number } };

async function readUsage(db: Database<Tables>, counters: readonly Counter[]): Promise<Map<string, Usage>> {
  const keys = counters.map(({ key }) => key);
  const rows = await db.selectFrom('quota_counters').selectAll().where('key', 'in', keys).execute();
  return new Map(rows.map((row) => [row.key, { used: row.used, resetAt: row.reset_at }]));
}

export interface DatabaseQuota extends QuotaStore {
  /** What is stored for each counter, by its key. */
  usage(counters: readonly Counter[]): Promise<Map<string, Usage>>;
  /** Undoes a `take`. */
  giveBack(counters: readonly Counter[]): Promise<void>;
}

/** Counters that every process on the database shares. */
export function createDatabaseQuota(database: Database): DatabaseQuota {
  const db = database.withTables<Tables>();
  return {
    usage: (counters) => readUsage(db, counters),

    async giveBack(counters) {
      // One row at a time, so that it cannot deadlock with a `take`.
      for (const { key } of counters) {
        await db
          .updateTable('quota_counters')
          .set((row) => ({ used: row('used', '-', 1) }))
          .where('key', '=', key)
          .where('used', '>', 0)
          .execute();
      }
    },

    peek: async (counters) => firstFull(counters, await readUsage(db, counters), Date.now()),

    take: (counters) =>
      db.transaction().execute(async (transaction) => {
        const stored = await readUsage(transaction, counters);
        const now = Date.now();
        const full = firstFull(counters, stored, now);
        if (full) return full;
        const rows = counters.map((counter) => {
          const { used, resetAt } = currentUsage(counter, stored.get(counter.key), now);
          return { key: counter.key, used: used + 1, reset_at: resetAt };
        });
        await transaction
          .insertInto('quota_counters')
          .values(rows)
          .onConflict((conflict) =>
            conflict
              .column('key')
              .doUpdateSet(({ ref }) => ({ used: ref('excluded.used'), reset_at: ref('excluded.reset_at') })),
          )
          .execute();
        return undefined;
      }),
  };
}
