import type { Json } from '../base/json.ts';
import type { Reply, TextPart, ToolPart } from '../conversations/message.ts';

/** What happens while a reply is made. `id` names the text or reasoning that a delta belongs to. */
export type TurnEvent =
  | { type: 'start'; messageId: string; askedId: string | undefined }
  | { type: 'step-start' }
  | { type: 'step-end'; links: Reply['links'] }
  | { type: 'text-start' | 'text-end'; kind: TextPart['type']; id: string }
  | { type: 'text-delta'; kind: TextPart['type']; id: string; delta: string }
  | { type: 'call-start' | 'call-waits' | 'call-end'; part: ToolPart }
  | { type: 'call-progress'; callId: string; update: Json }
  | { type: 'end'; reply: Reply };

/** A turn's events, kept so that any number of readers can follow it from its start, each at its own pace. */
export interface EventLog {
  push(event: TurnEvent): void;
  waitsForPerson(): boolean;
  /** Yields whatever has happened since the last yield, until the `end` event. */
  follow(): AsyncGenerator<TurnEvent[], void>;
}

export function createEventLog(): EventLog {
  const events: TurnEvent[] = [];
  let waiting: (() => void)[] = [];
  return {
    push(event) {
      events.push(event);
      const woken = waiting;
      waiting = [];
      for (const wake of woken) wake();
    },
    waitsForPerson() {
      const asked = events.findLast(({ type }) => type === 'call-waits');
      const callId = asked?.type === 'call-waits' && asked.part.callId;
      return callId !== false && !events.some((event) => event.type === 'call-end' && event.part.callId === callId);
    },
    async *follow() {
      let read = 0;
      while (events[read - 1]?.type !== 'end') {
        if (read === events.length) await new Promise<void>((resolve) => waiting.push(resolve));
        const batch = events.slice(read);
        read = events.length;
        yield batch;
      }
    },
  };
}
