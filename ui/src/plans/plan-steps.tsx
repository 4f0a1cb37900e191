import { STATUSES, statusOf } from '../tools/status.tsx';
import { revealInvisible } from '../tools/values.tsx';
import type { PlanStep } from './plan.ts';
import './plans.css';

export function PlanSteps({ steps, live = false }: { steps: PlanStep[]; live?: boolean }) {
  return (
    <ol className="plan-steps">
      {steps.map(({ tool, target, purpose, attempts }, index) => {
        const last = attempts.at(-1);
        const status = last ? statusOf(last, live) : 'queued';
        const { label, icon: Icon } = STATUSES[status];
        return (
          <li key={index} className={`step-${status}`}>
            <span role="img" aria-label={label} title={label}>
              <Icon />
            </span>
            <span>{revealInvisible(purpose)}</span>
            <code>
              {revealInvisible(`${tool} ${target}`)}
              {attempts.length > 1 && ` · ${attempts.length} calls`}
            </code>
          </li>
        );
      })}
    </ol>
  );
}
