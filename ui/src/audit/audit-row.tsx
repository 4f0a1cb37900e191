import { ChevronDown } from 'lucide-react';
import { Collapsible } from 'radix-ui';
import { formatDateTime, formatDuration, humanize } from '../lib/format.ts';
import type { AuditRecord } from '../lib/wire.ts';
import { Arguments, revealInvisible } from '../tools/values.tsx';
import { subjectOf } from '../tools/views.tsx';

export const DECISIONS = {
  allow: { label: 'Allowed', tone: '' },
  approved: { label: 'Approved', tone: 'success' },
  ask: { label: 'Asked', tone: 'warning' },
  deny: { label: 'Denied', tone: 'error' },
};

export function AuditRow({ record }: { record: AuditRecord }) {
  const { seq, at, tool, args, decision, reason, outcome, durationMs, detections, callerId, requestId, hash } = record;
  const { label, tone } = DECISIONS[decision];
  const ran = decision === 'allow' || decision === 'approved';
  const facts = {
    Time: formatDateTime(at, { timeStyle: 'long' }),
    Caller: callerId,
    Reason: reason,
    Outcome: outcome === 'ok' ? 'Succeeded' : humanize(outcome),
    Took: outcome !== 'started' && formatDuration(durationMs),
    Found: detections.map(humanize).join(', '),
    Record: seq,
    Request: requestId,
    Hash: hash,
  };
  return (
    <Collapsible.Root asChild>
      <li className="audit-row">
        <Collapsible.Trigger className="tool-head">
          <span className="audit-time">{formatDateTime(at, { dateStyle: undefined, timeStyle: 'medium' })}</span>
          <span className="tool-name">{revealInvisible(tool)}</span>
          <span className="tool-subject">{subjectOf(tool, args)}</span>
          {ran && outcome !== 'ok' && (
            <span className="tool-status">{outcome === 'started' ? 'Started' : 'Failed'}</span>
          )}
          <span className={`badge ${tone}`}>{label}</span>
          <ChevronDown className="tool-chevron" />
        </Collapsible.Trigger>
        <Collapsible.Content className="tool-body">
          <div className="inset">
            <Arguments input={args} />
          </div>
          <Arguments input={Object.fromEntries(Object.entries(facts).filter(([, value]) => value))} />
        </Collapsible.Content>
      </li>
    </Collapsible.Root>
  );
}
