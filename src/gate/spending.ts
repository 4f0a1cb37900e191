import { fail, ok, type Result } from '../base/failure.ts';
import { describeDuration } from '../base/text.ts';
import type { Budget } from './limits.ts';
import type { Tool } from './tool.ts';

type Capped = Pick<Tool, 'name' | 'ownCap'>;

/** What one request has left of its budget. */
export interface Spending {
  /** Whether a call was refused for want of budget. */
  readonly exhausted: boolean;
  takeCall(budget: Budget, tool: Capped): Result<void>;
  /** A call that was refused or failed does not count toward its tool's own cap. */
  giveBack(tool: Capped): void;
  /** How long the next tool may run. */
  timeLeft(budget: Budget): number;
  addTime(ms: number): void;
  /** Starts on a new budget. The tools' own caps are for the whole request, and stay as they are. */
  startAgain(): void;
}

export function createSpending(): Spending {
  let calls = 0;
  const byTool = new Map<string, number>();
  let spentMs = 0;
  let exhausted = false;

  function refuse(what: string) {
    exhausted = true;
    const next = 'Answer with what you have, and say what is left undone.';
    return fail('resource_exhaustion', `This call did not run: the request's budget of ${what} is used up. ${next}`);
  }

  return {
    get exhausted() {
      return exhausted;
    },
    takeCall(budget, { name, ownCap }) {
      const counted = ownCap === undefined;
      const used = byTool.get(name) ?? 0;
      if (!counted && used >= ownCap) {
        return fail('resource_exhaustion', `Skipped: one reply may use ${name} at most ${ownCap} times.`);
      }
      if (counted && calls >= budget.calls) return refuse(`${budget.calls} tool calls`);
      if (spentMs >= budget.totalMs) return refuse(`${describeDuration(budget.totalMs)} in tools`);
      if (counted) calls++;
      byTool.set(name, used + 1);
      return ok(undefined);
    },
    giveBack({ name }) {
      byTool.set(name, (byTool.get(name) ?? 1) - 1);
    },
    timeLeft: (budget) => Math.max(1, Math.min(budget.toolMs, budget.totalMs - spentMs)),
    startAgain() {
      [calls, spentMs, exhausted] = [0, 0, false];
    },
    addTime(ms) {
      spentMs += ms;
    },
  };
}
