import { fail, ok, type Result } from '../base/failure.ts';
import type { ToolPart } from '../conversations/message.ts';
import { type Tool, writes } from '../gate/tool.ts';
import type { ChatModel } from '../providers/chat-model.ts';
import { mapToolNames } from '../providers/tool-names.ts';
import { callTool } from './call-tool.ts';
import { askModel } from './model-step.ts';
import { addResults, checkLinks } from './provenance.ts';
import type { Turn } from './turn.ts';

/** Calls refused before the budget step cost none of it, so these bound a model that keeps getting them wrong. */
const MAX_FRUITLESS_STEPS = 5;
const MAX_STEPS_WITHOUT_TOOLS = 2;

async function step<T>(turn: Turn, work: () => Promise<T>): Promise<T> {
  const { reply, ledger } = turn;
  reply.steps.push([]);
  turn.emit({ type: 'step-start' });
  const result = await work();
  addResults(ledger, reply.steps.at(-1) ?? [], turn.tools);
  reply.links = checkLinks(reply, ledger);
  turn.emit({ type: 'step-end', links: reply.links });
  return result;
}

/** Reads run side by side. Once a call writes, the order in which the model gave them matters. */
async function callAll(turn: Turn, calls: readonly ToolPart[], tools: readonly Tool[]): Promise<void> {
  const inOrder = tools.some((tool) => writes(tool) && calls.some(({ name }) => name === tool.name));
  if (inOrder) for (const call of calls) await callTool(turn, call);
  else await Promise.all(calls.map((call) => callTool(turn, call)));
}

/** A step of one call that the model was not asked for. */
export async function runCall(turn: Turn, call: ToolPart): Promise<Result<void>> {
  return ok(await step(turn, () => callTool(turn, call)));
}

/** Asks the model, gates its calls and feeds back the results, until it answers without a call. */
export async function runLoop(
  turn: Turn,
  { model, system, tools }: { model: ChatModel; system: string; tools: readonly Tool[] },
): Promise<Result<void>> {
  const names = mapToolNames(tools.map(({ name }) => name));
  let fruitlessSteps = 0;
  let stepsWithoutTools = 0;

  while (stepsWithoutTools < MAX_STEPS_WITHOUT_TOOLS) {
    const mustAnswer = turn.gate.budgetExhausted || fruitlessSteps >= MAX_FRUITLESS_STEPS;
    if (mustAnswer) stepsWithoutTools++;

    const calls = await step(turn, async () => {
      const wanted = await askModel(turn, { model, system, names, tools: mustAnswer ? [] : tools });
      if (wanted.ok) await callAll(turn, wanted.value, tools);
      return wanted;
    });
    if (!calls.ok) return calls;
    if (calls.value.length === 0 || turn.signal.aborted) return ok(undefined);

    const signedOut = calls.value.find(({ error }) => error?.type === 'authentication')?.error;
    if (signedOut) return fail('authentication', signedOut.message);
    if (calls.value.every(({ error }) => error)) fruitlessSteps++;
    await turn.save();
  }
  return fail('resource_exhaustion', 'The model kept calling tools and gave no answer. Ask it to continue.');
}
