import { callOf, isToolPart } from '../chat/message.ts';
import type { CallData, Message, ToolPart } from '../lib/wire.ts';
import { fieldsOf, stringOf } from '../tools/values.tsx';

export const PLAN_TOOL = 'propose_plan';

export interface PlanStep {
  tool: string;
  target: string;
  purpose: string;
  /** The calls made for it so far. */
  attempts: ToolPart[];
}

export interface Plan {
  part: ToolPart;
  call: CallData | undefined;
  title: string;
  steps: PlanStep[];
  /** When the first step began, and when the last that has ended did so. */
  startedAt?: number;
  endedAt?: number;
}

export function stepsOf(input: unknown): PlanStep[] {
  const { steps } = fieldsOf(input);
  return (Array.isArray(steps) ? steps : []).map(fieldsOf).map(({ tool, target, purpose }) => ({
    tool: stringOf(tool),
    target: stringOf(target),
    purpose: stringOf(purpose),
    attempts: [],
  }));
}

const isApprovedPlan = (part: ToolPart) => part.type === `tool-${PLAN_TOOL}` && part.state === 'output-available';

/** The plan that `part` proposes, with the calls of the reply that carry it out until another plan is approved. */
export function planOf(reply: Message, part: ToolPart): Plan | undefined {
  if (part.type !== `tool-${PLAN_TOOL}`) return undefined;
  const plan: Plan = {
    part,
    call: callOf(reply, part),
    title: stringOf(fieldsOf(part.input).title),
    steps: stepsOf(part.input),
  };
  if (!isApprovedPlan(part)) return plan;
  for (const later of reply.parts.slice(reply.parts.indexOf(part) + 1).filter(isToolPart)) {
    if (isApprovedPlan(later)) break;
    const call = callOf(reply, later);
    if (call?.planStep === undefined) continue;
    plan.steps[call.planStep]?.attempts.push(later);
    plan.startedAt ??= call.startedAt;
    plan.endedAt = Math.max(plan.endedAt ?? 0, call.startedAt + (call.durationMs ?? 0));
  }
  return plan;
}

export function planInForce(reply: Message): Plan | undefined {
  const part = reply.parts.filter(isToolPart).findLast(isApprovedPlan);
  return part && planOf(reply, part);
}

export const countDone = ({ steps }: Plan): number =>
  steps.filter(({ attempts }) => attempts.at(-1)?.state === 'output-available').length;
