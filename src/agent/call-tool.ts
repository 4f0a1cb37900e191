import { errorBody } from '../base/failure.ts';
import type { ToolPart } from '../conversations/message.ts';
import type { Turn } from './turn.ts';

/** Adds a call to the reply's newest step, sends it through the gate and fills in what came of it. */
export async function callTool(turn: Turn, part: ToolPart): Promise<void> {
  part.startedAt = Date.now();
  turn.reply.steps.at(-1)?.push(part);
  turn.emit({ type: 'call-start', part: { ...part } });

  const result = await turn.gate.call(part.name, part.input);

  part.durationMs = result.durationMs;
  if (result.ok) part.result = { output: result.value, source: result.source, removed: result.removed };
  else part.error = errorBody(result.error, turn.requestId).error;
  turn.emit({ type: 'call-end', part });
}
