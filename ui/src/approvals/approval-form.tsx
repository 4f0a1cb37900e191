import { useEffect } from 'react';
import { ActionButton } from '../components/action-button.tsx';
import { RelativeTime } from '../components/time.tsx';
import { JOB_TOOL, JobFacts, type JobOutline } from '../jobs/job-facts.tsx';
import type { Approval } from '../lib/wire.ts';
import { PLAN_TOOL, stepsOf } from '../plans/plan.ts';
import { PlanSteps } from '../plans/plan-steps.tsx';
import { Arguments, excerpt, revealInvisible } from '../tools/values.tsx';
import { type Answer, answerApproval, refreshApprovals } from './approvals.ts';
import './approvals.css';

const sentence = (clause: string) => `${clause.charAt(0).toUpperCase()}${clause.slice(1).replace(/\.$/, '')}.`;

/** A job that waits is listed among the approvals, under its tool's name. */
const isJob = ({ id, tool }: Approval) => tool === JOB_TOOL && id.startsWith('job-');

function yesLabel(approval: Approval): string {
  if (isJob(approval)) return 'Approve the job';
  return approval.tool === PLAN_TOOL ? 'Approve the plan' : 'Allow once';
}

function Subject({ approval }: { approval: Approval }) {
  const { tool, args, doubts } = approval;
  if (isJob(approval)) return <JobFacts {...(args as JobOutline)} />;
  if (tool === PLAN_TOOL) return <PlanSteps steps={stepsOf(args)} />;
  return <Arguments input={args} marked={doubts.map(({ value }) => value)} />;
}

/** The exact call, what is doubtful about it, and the choices. No choice has the focus or looks preferred. */
export function ApprovalForm({ approval, onAnswered }: { approval: Approval; onAnswered(): unknown }) {
  const { id, reason, doubts, destinations, conversationId, expiresAt } = approval;

  useEffect(() => {
    const timer = setTimeout(refreshApprovals, Math.min(new Date(expiresAt).getTime() - Date.now() + 500, 2 ** 30));
    return () => clearTimeout(timer);
  }, [expiresAt]);

  const choice = (label: string, answer: Answer) => (
    <ActionButton small={answer.remember !== undefined} action={() => answerApproval(id, answer).then(onAnswered)}>
      {label}
    </ActionButton>
  );
  return (
    <div className="approval">
      {/* Where there are doubts, the reason only repeats the first few of them. */}
      {doubts.length === 0 && <p>{revealInvisible(reason)}</p>}
      <div className="inset">
        <Subject approval={approval} />
      </div>
      {doubts.length > 0 && (
        <ul className="doubts">
          {doubts.map((doubt, index) => (
            <li key={index}>
              {doubt.argument && <mark>{excerpt(doubt.value)}</mark>} {sentence(revealInvisible(doubt.reason))}
            </li>
          ))}
        </ul>
      )}
      <div className="row">
        {choice('Deny', { approve: false })}
        {choice(yesLabel(approval), { approve: true })}
        <span className="hint approval-expiry">
          Denied <RelativeTime time={expiresAt} refreshMs={1000} /> if you do not answer
        </span>
      </div>
      {destinations.length > 0 && (
        <div className="row approval-remember">
          <span className="hint">
            Or allow, and stop asking about <code>{revealInvisible(destinations.join(', '))}</code>
          </span>
          <span className="row">
            {conversationId && choice('In this conversation', { approve: true, remember: 'conversation' })}
            {choice('Always', { approve: true, remember: 'always' })}
          </span>
        </div>
      )}
    </div>
  );
}
