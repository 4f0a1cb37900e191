import { ListChecks } from 'lucide-react';
import { ApprovalForm } from '../approvals/approval-form.tsx';
import { useChat } from '../chat/chat-context.ts';
import { Button } from '../components/button.tsx';
import { formatDuration } from '../lib/format.ts';
import type { Message } from '../lib/wire.ts';
import { Elapsed, StatusLabel, useCallStatus } from '../tools/status.tsx';
import { excerpt } from '../tools/values.tsx';
import { countDone, type Plan, planInForce } from './plan.ts';
import { PlanSteps } from './plan-steps.tsx';

export function PlanCard({ plan, live }: { plan: Plan; live: boolean }) {
  const chat = useChat();
  const { status, approval, error } = useCallStatus(plan.part, plan.call, live);
  const { startedAt, endedAt } = plan;
  const took = !live && startedAt && endedAt && ` · ${formatDuration(endedAt - startedAt)}`;
  return (
    <section className={`tool-card ${status}`} aria-label="Plan">
      <div className="tool-head">
        <ListChecks className="tool-icon" />
        <span className="tool-name">Plan</span>
        <span className="tool-subject">{excerpt(plan.title)}</span>
        <span className="tool-status">
          {status === 'done' ? (
            `${countDone(plan)} of ${plan.steps.length} done${took || ''}`
          ) : (
            <StatusLabel status={status} />
          )}
        </span>
      </div>
      {error && <p className="tool-error">{error}</p>}
      {approval ? (
        <ApprovalForm approval={approval} onAnswered={chat.refresh} />
      ) : (
        <div className="tool-body">
          <PlanSteps steps={plan.steps} live={live} />
        </div>
      )}
    </section>
  );
}

/** Keeps a running plan's progress in sight while its calls push its card out of view. */
export function PlanBar({ reply }: { reply: Message }) {
  const chat = useChat();
  const plan = planInForce(reply);
  if (!plan) return null;
  const running = plan.steps.find(({ attempts }) => attempts.at(-1)?.state === 'input-available');
  return (
    <section className="plan-bar" aria-label="Running plan">
      <progress value={countDone(plan)} max={plan.steps.length} aria-label="Steps done" />
      <span className="tool-subject">{excerpt(running?.purpose ?? plan.title)}</span>
      <span className="tool-status">{plan.startedAt && <Elapsed since={plan.startedAt} />}</span>
      <Button small onClick={chat.stop}>
        Stop the plan
      </Button>
    </section>
  );
}
