import { type Failure, fail, ok, type Result } from '../base/failure.ts';
import { hashArguments } from '../base/hash-arguments.ts';
import { canonicalJson } from '../base/json.ts';
import type { Arguments } from './arguments.ts';
import { targetsOf } from './plan.ts';

const MAX_RUNS_OF_ONE_CALL = 2;
const MAX_TRIES_OF_A_STEP = 3;

/** The failures of one request, so that a model may adjust and retry but cannot go round in circles. */
export interface Attempts {
  check(tool: string, args: Arguments): Result<void>;
  noteFailure(tool: string, args: Arguments, failure: Failure): void;
}

export function createAttempts(): Attempts {
  const failures = new Map<string, number>();
  const count = (key: string): number => failures.get(key) ?? 0;
  // A digest, because arguments can be a whole file.
  const callKey = (tool: string, args: Arguments): string => `${tool} ${hashArguments(args)}`;
  const stepKey = (tool: string, args: Arguments): string => canonicalJson([tool, 'step', targetsOf(args)]);
  const refuse = (why: string) =>
    fail('resource_exhaustion', `This call did not run: ${why}. Do something else, or tell the user what failed.`);

  return {
    check(tool, args) {
      if (failures.size === 0) return ok(undefined);
      if (count(callKey(tool, args)) >= MAX_RUNS_OF_ONE_CALL)
        return refuse('the same call has failed or been refused already');
      if (count(stepKey(tool, args)) >= MAX_TRIES_OF_A_STEP)
        return refuse(`${tool} has failed three times on this target`);
      return ok(undefined);
    },
    noteFailure(tool, args, { type }) {
      const refused = type === 'authorization';
      failures.set(callKey(tool, args), count(callKey(tool, args)) + (refused ? MAX_RUNS_OF_ONE_CALL : 1));
      if (targetsOf(args).length > 0) failures.set(stepKey(tool, args), count(stepKey(tool, args)) + 1);
    },
  };
}
