import { randomUUID } from 'node:crypto';
import type { Caller } from '../base/caller.ts';
import { fail, ok, type Result, unexpected } from '../base/failure.ts';
import { ownerOf } from '../conversations/conversations.ts';
import type { Reply } from '../conversations/message.ts';
import { SHUTDOWN } from '../gate/stored-approver.ts';
import { createEventLog, type EventLog } from './turn-events.ts';

export interface RunningTurn {
  conversationId: string;
  replyId: string;
  events: EventLog;
  signal: AbortSignal;
  /** Aborts the model and the tools, and resolves once what was written so far is stored. */
  stop(reason?: Error): Promise<void>;
}

/** Checks and stores a message, then returns the function that makes the reply. That one never rejects. */
type Begin = (turn: RunningTurn) => Promise<Result<() => Promise<Reply>>>;

export interface RunningTurns {
  start(caller: Caller, conversationId: string, begin: Begin): Promise<Result<RunningTurn>>;
  find(caller: Caller, conversationId: string): RunningTurn | undefined;
  stopAll(): Promise<void>;
}

/** The turns of this process: at most one in each conversation. */
export function createRunningTurns(): RunningTurns {
  const claimed = new Set<string>();
  let closing = false;
  const running = new Map<string, RunningTurn>();
  const keyOf = (caller: Caller, conversationId: string): string => JSON.stringify([ownerOf(caller), conversationId]);

  return {
    async start(caller, conversationId, begin) {
      if (closing) return fail('internal', 'Postern is shutting down. Try again shortly.', { status: 503 });
      const key = keyOf(caller, conversationId);
      if (claimed.has(key)) {
        const message = 'A reply is still being written in this conversation. Wait for it, or stop it.';
        return fail('validation', message, { status: 409 });
      }
      claimed.add(key);

      const controller = new AbortController();
      let finished: Promise<void> | undefined;
      const turn: RunningTurn = {
        conversationId,
        replyId: randomUUID(),
        events: createEventLog(),
        signal: controller.signal,
        async stop(reason) {
          controller.abort(reason);
          await finished;
        },
      };
      const begun = await begin(turn).catch(unexpected);
      if (!begun.ok) {
        claimed.delete(key);
        return begun;
      }

      if (closing) controller.abort(SHUTDOWN);
      running.set(key, turn);
      finished = begun.value().then((reply) => {
        claimed.delete(key);
        running.delete(key);
        turn.events.push({ type: 'end', reply });
      });
      return ok(turn);
    },

    find: (caller, conversationId) => running.get(keyOf(caller, conversationId)),

    async stopAll() {
      closing = true;
      await Promise.all([...running.values()].map((turn) => turn.stop(SHUTDOWN)));
    },
  };
}
