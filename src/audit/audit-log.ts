import { randomUUID } from 'node:crypto';
import type { Database } from '../store/database.ts';
import { type AuditRow, digestOf, FIRST_HASH, hashOf } from './chain.ts';
import type { AuditEntry } from './entry.ts';

export interface AuditLog {
  append(entry: AuditEntry): Promise<void>;
}

/** Text as the database will give it back, so that the hash still matches when the row is read. */
const storable = (text: string): string => Buffer.from(text.replaceAll('\0', '\ufffd')).toString();

export function createAuditLog(database: Database): AuditLog {
  const db = database.withTables<{ audit_log: AuditRow }>();
  return {
    append: ({ args, reason, detections, ...entry }) =>
      db.transaction().execute(async (transaction) => {
        const last = await transaction
          .selectFrom('audit_log')
          .select(['seq', 'hash'])
          .orderBy('seq', 'desc')
          .limit(1)
          .executeTakeFirst();
        // The salt keeps erased details from being guessed from their digest.
        const details = JSON.stringify({ args, reason, detections, salt: randomUUID() });
        const erasable = { caller_id: storable(entry.callerId), details };
        const row = {
          seq: (last?.seq ?? 0) + 1,
          at: Date.now(),
          request_id: storable(entry.requestId),
          tool: storable(entry.tool),
          decision: entry.decision,
          outcome: entry.outcome,
          duration_ms: entry.durationMs,
          ...erasable,
          details_digest: digestOf(erasable),
          previous_hash: last?.hash ?? FIRST_HASH,
        };
        await transaction
          .insertInto('audit_log')
          .values({ ...row, hash: hashOf(row) })
          .execute();
      }),
  };
}
