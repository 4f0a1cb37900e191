import { randomUUID } from 'node:crypto';
import { OWNER } from '../base/caller.ts';
import { unexpected } from '../base/failure.ts';
import { admit, type Call, refusal } from './admit.ts';
import { execute } from './execute.ts';
import { tierIncludes } from './limits.ts';
import { createSpending } from './spending.ts';
import type { Gate, GateParts, GateRequest, RequestOptions } from './types.ts';

/** The one path by which a tool runs. Any step that cannot decide refuses. */
export function buildGate(parts: GateParts): Gate {
  const names = parts.tools.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new TypeError(`Two tools are named "${repeated}".`);

  function openRequest({ caller = OWNER, requestId = randomUUID(), ...request }: RequestOptions = {}): GateRequest {
    const spending = createSpending();
    let previous: Promise<unknown> = Promise.resolve();
    return {
      get budgetExhausted() {
        return spending.exhausted;
      },
      async call(name, given, options) {
        const call: Call = { ...request, ...options, name: String(name), given, caller, requestId, spending };
        // Admitted one at a time, so that the budget goes to the earliest calls; they may then run side by side.
        const admission = previous.then(() => admit(parts, call)).catch((cause) => refusal(unexpected(cause)));
        previous = admission;
        return execute(parts, call, await admission);
      },
    };
  }

  return {
    toolsFor: (caller) => parts.tools.filter((tool) => tierIncludes(parts.limits, caller.tier, tool)),
    openRequest,
    call: (name, args, options) => openRequest(options).call(name, args, options),
  };
}
