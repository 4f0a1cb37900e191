import { messageOf, request, requestJson, withQuery } from '../lib/api.ts';
import { createStore, patch } from '../lib/store.ts';
import type { ConversationList } from '../lib/wire.ts';

const PATH = '/api/conversations';

export const conversations = createStore<ConversationList & { search: string; loaded: boolean; error?: string }>({
  items: [],
  next: null,
  search: '',
  loaded: false,
});

let latestRefresh = 0;
let wanted = '';

/** Loads the newest page again, and keeps the older pages that are already on show. */
export async function refreshConversations(): Promise<void> {
  const refresh = ++latestRefresh;
  const search = wanted;
  try {
    const page = await requestJson<ConversationList>(withQuery(PATH, { q: search }));
    if (refresh !== latestRefresh) return;
    const { items, next, search: shown } = conversations.get();
    const fresh = new Set(page.items.map(({ id }) => id));
    const edge = items.findIndex(({ id }) => id === page.items.at(-1)?.id);
    const older =
      search === shown && page.next && edge >= 0 ? items.slice(edge).filter(({ id }) => !fresh.has(id)) : [];
    conversations.set({
      items: [...page.items, ...older],
      next: older.length > 0 ? next : page.next,
      search,
      loaded: true,
    });
  } catch (error) {
    patch(conversations, { error: messageOf(error) });
  }
}

/** Narrows the list to the conversations that hold these words. */
export function searchConversations(words: string): void {
  if (words === wanted) return;
  wanted = words;
  void refreshConversations();
}

export async function loadOlderConversations(): Promise<void> {
  const { search, next } = conversations.get();
  const page = await requestJson<ConversationList>(withQuery(PATH, { q: search, before: next }));
  if (search !== conversations.get().search) return;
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
