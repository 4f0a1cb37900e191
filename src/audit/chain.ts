import { createHash } from 'node:crypto';

export interface AuditRow {
  seq: number;
  at: number;
  request_id: string;
  tool: string;
  decision: string;
  outcome: string;
  duration_ms: number;
  /** These two can be erased without breaking the chain, which covers only their digest. */
  caller_id: string | null;
  details: string | null;
  details_digest: string;
  previous_hash: string;
  hash: string;
}

export const FIRST_HASH = '0'.repeat(64);

const sha256 = (fields: unknown[]): string => createHash('sha256').update(JSON.stringify(fields)).digest('hex');

export function digestOf(row: Pick<AuditRow, 'caller_id' | 'details'>): string {
  return sha256([row.caller_id, row.details]);
}

export function hashOf(row: Omit<AuditRow, 'hash'>): string {
  const { previous_hash, seq, at, request_id, tool, decision, outcome, duration_ms, details_digest } = row;
  return sha256([previous_hash, seq, at, request_id, tool, decision, outcome, duration_ms, details_digest]);
}
