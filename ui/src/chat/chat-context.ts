import { createContext, use } from 'react';
import type { Chat } from './chat.ts';

export const ChatContext = createContext<Chat | undefined>(undefined);

/** The conversation on show, for the parts of a message that load more about themselves or act on it. */
export function useChat(): Chat {
  const chat = use(ChatContext);
  if (!chat) throw new Error('useChat is for the parts of a conversation.');
  return chat;
}
