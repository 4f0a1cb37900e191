import { useEffect } from 'react';
import { ActionButton } from '../components/action-button.tsx';
import { RelativeTime } from '../components/time.tsx';
import type { Approval } from '../lib/wire.ts';
import { PLAN_TOOL, stepsOf } from '../plans/plan.ts';
import { PlanSteps } from '../plans/plan-steps.tsx';
import { Arguments, excerpt, revealInvisible } from '../tools/values.tsx';
import { type Answer, answerApproval, refreshApprovals } from './approvals.ts';
import './approvals.css';

const sentence = (clause: string) => `${clause.charAt(0).toUpperCase()}${clause.slice(1).replace(/\.$/, '')}.`;

/** The exact call, what is doubtful about it, and the choices. No choice has the focus or looks preferred. */
export function ApprovalForm({ approval, onAnswered }: { approval: Approval; onAnswered(): unknown }) {
  const { id, args, reason, doubts, destinations, conversationId, expiresAt } = approval;
  const isPlan = approval.tool === PLAN_TOOL;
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
        {isPlan ? (
          <PlanSteps steps={stepsOf(args)} />
        ) : (
          <Arguments input={args} marked={doubts.map(({ value }) => value)} />
        )}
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
        {choice(isPlan ? 'Approve the plan' : 'Allow once', { approve: true })}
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
