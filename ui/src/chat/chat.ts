import { ApiError, messageOf, request, requestJson } from '../lib/api.ts';
import { readEvents } from '../lib/event-stream.ts';
import { createStore, patch, type Store } from '../lib/store.ts';
import type { Chunk, ConversationDetail, Message } from '../lib/wire.ts';
import { encodeFile } from './attachments.ts';
import { applyChunk, filesOf } from './message.ts';

export interface ChatState {
  /** Missing until the first message is accepted. */
  id?: string;
  title?: string;
  messages: Message[];
  /** While `replying` or `reconnecting`, the last message is the reply in progress. */
  phase: 'loading' | 'idle' | 'replying' | 'reconnecting' | 'unavailable' | 'missing';
  problem?: string;
}

export const isReplying = (phase: ChatState['phase']): boolean => phase === 'replying' || phase === 'reconnecting';

export interface SendOptions {
  files?: File[];
  modeHint?: string;
  /** The id of an earlier message of the user, which makes way for this one with all that follows it. */
  replaces?: string;
}

/** One open conversation. The server owns the history and the reply; this only follows them. */
export interface Chat {
  state: Store<ChatState>;
  /** Loads the conversation, and follows its reply if one is running. */
  load(): Promise<void>;
  /** Loads the conversation again, unless a reply is being followed already. */
  refresh(): Promise<void>;
  /** Resolves to whether the server accepted the message, without waiting for the reply. */
  send(text: string, options?: SendOptions): Promise<boolean>;
  /** Answers the last message anew, in place of its reply. */
  regenerate(): Promise<boolean>;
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
  let accepted = Promise.resolve(false);

  /** Resolves to whether the stream reached the reply's end. */
  async function follow(response: Response, earlier: Message[]): Promise<boolean> {
    let history = earlier;
    let reply = emptyReply();
    try {
      for await (const chunks of readEvents<Chunk>(response)) {
        const askedId = chunks.find((chunk) => chunk.type === 'start')?.messageMetadata?.askedId;
        if (askedId) history = history.map((message) => (message.id ? message : { ...message, id: askedId }));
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

  /** Shows `history` at once, and takes it back if the server refuses to start the reply. */
  async function post(history: Message[], ask: () => Promise<Response>): Promise<boolean> {
    const before = state.get();
    patch(state, { messages: [...history, emptyReply()], phase: 'replying', problem: undefined });
    try {
      const response = await ask();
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

  function start(history: Message[], ask: () => Promise<Response>): Promise<boolean> {
    if (state.get().phase !== 'idle') return Promise.resolve(false);
    accepted = post(history, ask);
    return accepted;
  }

  return {
    state,
    load,
    refresh: async () => (state.get().phase === 'idle' ? load() : undefined),
    send(message, { files = [], modeHint, replaces } = {}) {
      const { id: conversationId, messages } = state.get();
      const replaced = messages.find(({ id }) => id === replaces);
      const names = replaced ? filesOf(replaced) : files.map(({ name }) => name);
      const question: Message = {
        id: '',
        role: 'user',
        parts: [
          { type: 'text', text: message },
          { type: 'data-files', data: { names } },
        ],
      };
      const earlier = replaced ? messages.slice(0, messages.indexOf(replaced)) : messages;
      return start([...earlier, question], async () => {
        const attachments = files.length > 0 ? await Promise.all(files.map(encodeFile)) : undefined;
        return request('/chat', {
          method: 'POST',
          body: { message, conversationId, modeHint, replaces, attachments },
          signal,
        });
      });
    },
    regenerate() {
      const { messages } = state.get();
      const history = messages.slice(0, messages.findLastIndex(({ role }) => role === 'user') + 1);
      return start(history, () => request(`${path()}/regenerate`, { method: 'POST', signal }));
    },
    async stop() {
      await accepted;
      if (state.get().phase === 'idle') return;
      await request(`${path()}/stop`, { method: 'POST' }).catch((error) => patch(state, { problem: messageOf(error) }));
    },
    close: () => closing.abort(),
  };
}
