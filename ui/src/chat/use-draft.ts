import { type Dispatch, type SetStateAction, useLayoutEffect, useRef, useState } from 'react';

/** A blocked or full storage only costs the draft its survival of a reload. */
function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}

/** The unsent text of a conversation. It outlasts a reload and a visit to another page, but not the tab. */
export function useDraft(conversationId: string | undefined): [string, Dispatch<SetStateAction<string>>] {
  const key = `postern.draft.${conversationId ?? 'new'}`;
  const [draft, setDraft] = useState(() => withStorage((storage) => storage.getItem(key)) ?? '');
  const savedUnder = useRef(key);
  useLayoutEffect(() => {
    withStorage((storage) => {
      storage.removeItem(savedUnder.current);
      savedUnder.current = key;
      if (draft) storage.setItem(key, draft);
    });
  }, [key, draft]);
  return [draft, setDraft];
}
