import { useCallback, useState } from 'react';

function storage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

/** The unsent text of a conversation. It outlasts a reload and a visit to another page, but not the tab. */
export function useDraft(conversationId: string | undefined): [string, (text: string) => void] {
  const key = `postern.draft.${conversationId ?? 'new'}`;
  const [draft, setDraft] = useState(() => storage()?.getItem(key) ?? '');
  const save = useCallback(
    (text: string) => {
      setDraft(text);
      try {
        if (text) storage()?.setItem(key, text);
        else storage()?.removeItem(key);
      } catch {
        // A full storage only costs the draft its survival of a reload.
      }
    },
    [key],
  );
  return [draft, save];
}
