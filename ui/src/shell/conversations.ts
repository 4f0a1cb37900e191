import { messageOf, request, requestJson } from '../lib/api.ts';
import { createStore, patch } from '../lib/store.ts';
import type { ConversationList } from '../lib/wire.ts';

const PATH = '/api/conversations';

export const conversations = createStore<ConversationList & { loaded: boolean; error?: string }>({
  items: [],
  next: null,
  loaded: false,
});

let latestRefresh = 0;

/** Loads the newest page again, and keeps the older pages that are already on show. */
export async function refreshConversations(): Promise<void> {
  const refresh = ++latestRefresh;
  try {
    const page = await requestJson<ConversationList>(PATH);
    if (refresh !== latestRefresh) return;
    const { items, next } = conversations.get();
    const fresh = new Set(page.items.map(({ id }) => id));
    const edge = items.findIndex(({ id }) => id === page.items.at(-1)?.id);
    const older = page.next && edge >= 0 ? items.slice(edge).filter(({ id }) => !fresh.has(id)) : [];
    conversations.set({ items: [...page.items, ...older], next: older.length > 0 ? next : page.next, loaded: true });
  } catch (error) {
    patch(conversations, { error: messageOf(error) });
  }
}

export async function loadOlderConversations(): Promise<void> {
  const page = await requestJson<ConversationList>(
    `${PATH}?before=${encodeURIComponent(conversations.get().next ?? '')}`,
  );
  const { items } = conversations.get();
  const known = new Set(items.map(({ id }) => id));
  patch(conversations, { items: [...items, ...page.items.filter(({ id }) => !known.has(id))], next: page.next });
}

export async function renameConversation(id: string, title: string): Promise<void> {
  await request(`${PATH}/${id}`, { method: 'PATCH', body: { title } });
  patch(conversations, {
    items: conversations.get().items.map((item) => (item.id === id ? { ...item, title } : item)),
  });
}

export async function deleteConversation(id: string): Promise<void> {
  await request(`${PATH}/${id}`, { method: 'DELETE' });
  patch(conversations, { items: conversations.get().items.filter((item) => item.id !== id) });
}
