import type { Caller } from '../base/caller.ts';
import type { Message, Reply } from '../conversations/message.ts';
import type { GateRequest } from '../gate/types.ts';
import type { TurnEvent } from './turn-events.ts';

/** One reply in the making. */
export interface Turn {
  requestId: string;
  conversationId: string;
  caller: Caller;
  /** The whole conversation, ending in the user's message and `reply`. */
  history: readonly Message[];
  /** Filled in as the turn goes. */
  reply: Reply;
  signal: AbortSignal;
  gate: GateRequest;
  emit(event: TurnEvent): void;
  /** Stores the reply as it stands. */
  save(): Promise<void>;
}
