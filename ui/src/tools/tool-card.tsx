import { Ban, Check, ChevronDown, CircleAlert, CircleSlash, Hand, ShieldCheck } from 'lucide-react';
import { Collapsible } from 'radix-ui';
import { memo, type ReactNode } from 'react';
import { ApprovalForm } from '../approvals/approval-form.tsx';
import { useApproval } from '../approvals/use-approval.ts';
import { useChat } from '../chat/chat-context.ts';
import { toolNameOf } from '../chat/message.ts';
import { Spinner } from '../components/button.tsx';
import { readErrorBody } from '../lib/api.ts';
import { formatDuration } from '../lib/format.ts';
import { useNow } from '../lib/use-now.ts';
import type { CallData, ToolPart } from '../lib/wire.ts';
import { Progress } from './progress.tsx';
import { Removed } from './removed.tsx';
import { Arguments, fieldsOf } from './values.tsx';
import { subjectOf, viewOf } from './views.tsx';
import './tools.css';

const STATUSES = {
  running: { label: 'Running', icon: Spinner },
  asking: { label: 'Needs your approval', icon: Hand },
  done: { label: 'Done', icon: Check },
  refused: { label: 'Refused', icon: Ban },
  failed: { label: 'Failed', icon: CircleAlert },
  unfinished: { label: 'Not finished', icon: CircleSlash },
};
const REFUSALS = ['validation', 'authentication', 'authorization', 'rate_limit', 'resource_exhaustion'];

function statusOf(part: ToolPart, live: boolean, errorType = ''): keyof typeof STATUSES {
  if (part.state === 'output-available') return 'done';
  if (part.state === 'output-error') return REFUSALS.includes(errorType) ? 'refused' : 'failed';
  return live ? 'running' : 'unfinished';
}

function Elapsed({ since }: { since: number }) {
  const now = useNow(100);
  return now - since < 1000 ? null : formatDuration(now - since);
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="tool-section">
      <p className="eyebrow">{title}</p>
      {children}
    </div>
  );
}

interface ToolCardProps {
  part: ToolPart;
  call: CallData | undefined;
  live: boolean;
  /** The person ran the tool by a command: the card starts open, and does not repeat what they typed. */
  direct: boolean;
}

export const ToolCard = memo(({ part, call, live, direct }: ToolCardProps) => {
  const name = toolNameOf(part);
  const view = viewOf(name);
  const input = fieldsOf(part.input);
  const chat = useChat();
  // A reply that a restart cut off shows its call as failed, while the approval still waits.
  const unsettled = part.state !== 'output-available' && (part.state === 'input-available' ? live : !live);
  const approval = useApproval(unsettled ? call?.approvalId : undefined);
  const error = part.state === 'output-error' && !approval ? readErrorBody(part.errorText ?? '') : undefined;
  const status = approval ? 'asking' : statusOf(part, live, error?.type);
  const { label, icon: StatusIcon } = STATUSES[status];
  const removed = call?.removed ?? [];
  const removedCount = removed.reduce((sum, { count }) => sum + count, 0);

  return (
    <Collapsible.Root className={`tool-card ${status}`} defaultOpen={direct}>
      <Collapsible.Trigger className="tool-head">
        <view.icon className="tool-icon" />
        <span className="tool-name">{name}</span>
        <span className="tool-subject">{subjectOf(name, input)}</span>
        {removedCount > 0 && (
          <span className="badge warning">
            <ShieldCheck />
            {removedCount}
            <span className="wide-only"> removed</span>
          </span>
        )}
        <span className="tool-status">
          <StatusIcon />
          <span className={status === 'done' || status === 'running' ? 'visually-hidden' : undefined}>{label}</span>
          {status === 'running' && call && <Elapsed since={call.startedAt} />}
          {call?.durationMs !== undefined && <span className="tool-time">{formatDuration(call.durationMs)}</span>}
        </span>
        <ChevronDown className="tool-chevron" />
      </Collapsible.Trigger>
      {error && <p className="tool-error">{error.message ?? part.errorText}</p>}
      {status === 'running' && part.progress !== undefined && <Progress update={part.progress} />}
      {approval && <ApprovalForm approval={approval} onAnswered={chat.refresh} />}
      <Collapsible.Content className="tool-body">
        {!direct && !approval && (
          <Section title="Arguments">
            <Arguments input={part.input} />
          </Section>
        )}
        {status === 'done' && (
          <>
            <Section title="Removed">
              {removedCount > 0 ? (
                <Removed toolCallId={part.toolCallId} removed={removed} />
              ) : (
                <p className="hint">Nothing was found to remove.</p>
              )}
            </Section>
            <Section title={direct ? 'Result' : 'What the model got'}>{view.result(part.output, input)}</Section>
          </>
        )}
      </Collapsible.Content>
    </Collapsible.Root>
  );
});
