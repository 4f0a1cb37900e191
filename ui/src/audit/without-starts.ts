import type { AuditRecord } from '../lib/wire.ts';

type Entry = Pick<AuditRecord, 'requestId' | 'tool' | 'args' | 'decision' | 'outcome'>;

/** One row for each call: of records that are newest first, a start stays only where its call has no end. */
export function withoutStarts<Record extends Entry>(records: readonly Record[]): Record[] {
  const unmatchedEnds = new Map<string, number>();
  return records.filter(({ requestId, tool, args, decision, outcome }) => {
    const call = JSON.stringify([requestId, tool, args, decision]);
    const ends = unmatchedEnds.get(call) ?? 0;
    const isStart = outcome === 'started';
    unmatchedEnds.set(call, isStart ? Math.max(0, ends - 1) : ends + 1);
    return !isStart || ends === 0;
  });
}
