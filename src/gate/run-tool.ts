import { type Failed, fail, ok, type Result } from '../base/failure.ts';
import { describeDuration } from '../base/text.ts';
import type { Arguments } from './arguments.ts';
import { type Tool, type ToolContext, ToolFailure } from './tool.ts';

export interface Run extends Pick<ToolContext, 'caller' | 'requestId' | 'conversationId' | 'ledger' | 'setAside'> {
  tool: Tool;
  args: Arguments;
  timeoutMs: number;
  signal: AbortSignal | undefined;
  onProgress?: ToolContext['progress'];
}

export interface RawResult {
  value: unknown;
  hidden: string[];
}

export type RunResult = Result<RawResult> & { untrusted?: boolean };

export function stopped(): Failed {
  return fail('tool_execution', 'The request was stopped before the tool finished. Call it again if it is needed.');
}

/** Runs the tool, and returns when time is up or the request stops even if the tool ignores its signal. */
export async function runTool({ tool, args, timeoutMs, signal, onProgress, ...context }: Run): Promise<RunResult> {
  if (signal?.aborted) return stopped();
  const controller = new AbortController();
  let hidden: string[] = [];

  async function run(): Promise<RunResult> {
    try {
      const value = await tool.run(args, {
        ...context,
        progress: (update) => void (controller.signal.aborted || onProgress?.(update)),
        signal: controller.signal,
        fail: ({ type, message, ...details }) => new ToolFailure(fail(type, message, details).error, true),
        relay: ({ error }) => new ToolFailure(error, false),
        reportHidden(texts) {
          hidden = hidden.concat(texts);
        },
      });
      return value instanceof ToolFailure ? { ok: false, ...value } : ok({ value, hidden });
    } catch (cause) {
      return fail('tool_execution', `${tool.name} failed. Try again; the log has the details.`, { cause });
    }
  }

  let cleanUp = (): void => {};
  const interrupted = new Promise<Failed>((resolve) => {
    const abort = (result: Failed): void => {
      resolve(result);
      controller.abort(new Error(result.error.message));
    };
    const onStop = (): void => abort(stopped());
    const timer = setTimeout(() => {
      const limit = describeDuration(timeoutMs);
      abort(fail('timeout', `${tool.name} was stopped after ${limit}. Try again, or ask for less.`));
    }, timeoutMs);
    signal?.addEventListener('abort', onStop);
    cleanUp = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', onStop);
    };
  });

  try {
    return await Promise.race([interrupted, run()]);
  } finally {
    cleanUp();
  }
}
