import { ApiError, messageOf, request, requestJson } from '../lib/api.ts';
import { readEvents } from '../lib/event-stream.ts';
import { createStore, patch, type Store } from '../lib/store.ts';
import type { Chunk, ConversationDetail, Message } from '../lib/wire.ts';
import { applyChunk } from './message.ts';

export interface ChatState {
  /** Missing until the first message is accepted. */
  id?: string;
  title?: string;
  messages: Message[];
  /** While `replying` or `reconnecting`, the last message is the reply in progress. */
  phase: 'loading' | 'idle' | 'replying' | 'reconnecting' | 'unavailable' | 'missing';
  problem?: string;
}

/** One open conversation. The server owns the history and the reply; this only follows them. */
export interface Chat {
  state: Store<ChatState>;
  /** Loads the conversation, and follows its reply if one is running. */
  load(): Promise<void>;
  /** Loads the conversation again, unless a reply is being followed already. */
  refresh(): Promise<void>;
  /** Resolves to whether the server accepted the message, without waiting for the reply. */
  send(text: string): Promise<boolean>;
  stop(): Promise<void>;
  /** Stops following. The reply goes on at the server. */
  close(): void;
}

const RECONNECT_DELAYS_MS = [300, 1000, 2000, 4000, 8000, 15_000];
const emptyReply = (): Message => ({ id: '', role: 'assistant', parts: [] });

/** `onActivity` is called when a reply starts or ends. */
export function createChat(id: string | undefined, onActivity: (id: string) => void): Chat {
  const state = createStore<ChatState>({ id, messages: [], phase: id ? 'loading' : 'idle' });
  const closing = new AbortController();
  const { signal } = closing;
  const path = () => `/api/conversations/${state.get().id}`;
  let accepted: Promise<unknown> = Promise.resolve();

  /** Resolves to whether the stream reached the reply's end. */
  async function follow(response: Response, history: Message[]): Promise<boolean> {
    let reply = emptyReply();
    try {
      for await (const chunks of readEvents<Chunk>(response)) {
        reply = chunks.reduce(applyChunk, reply);
        const finished = chunks.some((chunk) => chunk.type === 'finish');
        patch(state, { messages: [...history, reply], phase: finished ? 'idle' : 'replying' });
        if (!finished) continue;
        onActivity(state.get().id ?? '');
        return true;
      }
    } catch {
      // A broken stream is handled as one that ended early: by reconnecting.
    }
    return false;
  }

  /** Resolves to whether what is on show is now complete. */
  async function catchUp(): Promise<boolean> {
    const { title, running, messages } = await requestJson<ConversationDetail>(path(), { signal });
    if (!running) {
      patch(state, { title, messages, phase: 'idle', problem: undefined });
      return true;
    }
    if (state.get().phase === 'loading')
      patch(state, { title, messages: [...messages, emptyReply()], phase: 'replying' });
    return follow(await request(`${path()}/stream`, { signal }), messages);
  }

  async function reconnect(): Promise<void> {
    for (const delay of RECONNECT_DELAYS_MS) {
      await new Promise((resolve) => setTimeout(resolve, delay));
      if (signal.aborted || (await catchUp().catch(() => false))) return;
      patch(state, { phase: 'reconnecting' });
    }
    patch(state, {
      phase: 'unavailable',
      problem: 'The connection to Postern was lost. The reply may still be running.',
    });
  }

  async function load(): Promise<void> {
    patch(state, { phase: 'loading', problem: undefined });
    try {
      if (!(await catchUp())) await reconnect();
    } catch (error) {
      const missing = error instanceof ApiError && error.status === 404;
      patch(state, { phase: missing ? 'missing' : 'unavailable', problem: messageOf(error) });
    }
  }

  async function post(text: string): Promise<boolean> {
    const before = state.get();
    const history: Message[] = [...before.messages, { id: '', role: 'user', parts: [{ type: 'text', text }] }];
    patch(state, { messages: [...history, emptyReply()], phase: 'replying', problem: undefined });
    try {
      const body = { message: text, conversationId: before.id };
      const response = await request('/chat', { method: 'POST', body, signal });
      const id = response.headers.get('x-conversation-id') ?? '';
      patch(state, { id });
      onActivity(id);
      void follow(response, history).then((finished) => (finished ? undefined : reconnect()));
      return true;
    } catch (error) {
      state.set({ ...before, problem: messageOf(error) });
      return signal.aborted;
    }
  }

  return {
    state,
    load,
    refresh: async () => (state.get().phase === 'idle' ? load() : undefined),
    send(text) {
      if (state.get().phase !== 'idle') return Promise.resolve(false);
      const sending = post(text);
      accepted = sending;
      return sending;
    },
    async stop() {
      await accepted;
      if (state.get().phase === 'idle') return;
      await request(`${path()}/stop`, { method: 'POST' }).catch((error) => patch(state, { problem: messageOf(error) }));
    },
    close: () => closing.abort(),
  };
}
