import type { Arguments } from './arguments.ts';
import type { Verdict } from './policy/decide.ts';
import { type Tool, writes } from './tool.ts';

/** What a person approved for the rest of a request. */
export interface Plan {
  steps: readonly { tool: string; target?: string }[];
}

const TARGET_ARGUMENTS = ['url', 'host', 'target', 'domain'];

/** A URL or a `host[:port]` as a URL, so that both compare by host and port. */
function parseTarget(text: string): URL | null {
  const trimmed = text.trim();
  if (trimmed.includes('://')) return URL.parse(trimmed);
  return URL.parse(`any://${/^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(trimmed) ? `[${trimmed}]` : trimmed.toLowerCase()}`);
}

/** Every place that a call is aimed at. */
export function targetsOf(args: Arguments): string[] {
  const targets = TARGET_ARGUMENTS.flatMap((name) => args[name] ?? []);
  return targets.map((target) => (typeof target === 'string' ? target : JSON.stringify(target)));
}

/** The same host, and the same port unless one of the two names only a host. */
function covers(planned: string, wanted: string): boolean {
  const [from, to] = [parseTarget(planned), parseTarget(wanted)];
  if (!from?.hostname || !to) return planned === wanted;
  const portOf = ({ port, protocol }: URL): string => port || { 'http:': '80', 'https:': '443' }[protocol] || '';
  const samePort = from.port === '' || portOf(to) === '' || portOf(from) === portOf(to);
  return from.hostname === to.hostname && samePort;
}

/** The indexes of the plan's steps that this call would carry out. */
export function matchingSteps(plan: Plan, tool: string, args: Arguments): number[] {
  return plan.steps.flatMap((step, index) => {
    const fits = targetsOf(args).every((wanted) => step.target !== undefined && covers(step.target, wanted));
    return step.tool === tool && fits ? [index] : [];
  });
}

/** A plan shuts out every other tool and target, and settles doubts about a call that only looks at a planned target. */
export function withinPlan(plan: Plan, tool: Tool, args: Arguments, verdict: Verdict): Verdict {
  if (verdict.decision === 'deny') return verdict;
  if (matchingSteps(plan, tool.name, args).length === 0) {
    return { decision: 'deny', reason: 'The approved plan does not have this tool with this target.' };
  }
  // A doubt may be about any argument, not only the one that names the target.
  const isPlanned = (destination: string): boolean =>
    plan.steps.some((step) => step.tool === tool.name && step.target !== undefined && covers(step.target, destination));
  const settled = verdict.destinations?.every(isPlanned) && targetsOf(args).length > 0 && !writes(tool);
  return settled ? { decision: 'allow', reason: 'The user approved this tool and target in the plan.' } : verdict;
}
