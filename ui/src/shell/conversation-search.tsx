import { Search } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useDebounced } from '../lib/use-debounced.ts';
import { conversations, searchConversations } from './conversations.ts';

export function ConversationSearch() {
  const [text, setText] = useState(conversations.get().search);
  const words = useDebounced(text.trim());
  useEffect(() => searchConversations(words), [words]);
  return (
    <label className="nav-item sidebar-search">
      <Search />
      <input
        type="search"
        aria-label="Search conversations"
        placeholder="Search"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </label>
  );
}
