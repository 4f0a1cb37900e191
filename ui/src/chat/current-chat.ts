import { navigate, route } from '../lib/router.tsx';
import { createStore } from '../lib/store.ts';
import { refreshConversations } from '../shell/conversations.ts';
import { type Chat, createChat } from './chat.ts';

/** The chat that the address names. `key` stays the same while a new chat gets its id, so nothing remounts. */
export const currentChat = createStore<{ key: number; chat: Chat } | undefined>(undefined);

function onActivity(id: string): void {
  if (route.get().path === '/') navigate(`/c/${id}`, { replace: true });
  void refreshConversations();
}

function openChatOfRoute(): void {
  const { path, visit } = route.get();
  const id = /^\/c\/([\w-]+)$/.exec(path)?.[1];
  const open = currentChat.get()?.chat;
  if (id && id === open?.state.get().id) return;
  open?.close();
  const chat = id || path === '/' ? createChat(id, onActivity) : undefined;
  currentChat.set(chat && { key: visit, chat });
  if (id) void chat?.load();
}

/** Keeps `currentChat` in step with the address until the returned function is called. */
export function followRoute(): () => void {
  openChatOfRoute();
  return route.subscribe(openChatOfRoute);
}
