import { useCallback, useEffect, useState } from 'react';
import { messageOf, requestJson } from './api.ts';

export interface Resource<T> {
  data?: T;
  error?: string;
  reload(): Promise<void>;
}

/** Loads JSON from `path`. The last data stays on show while a reload is under way. */
export function useResource<T>(path: string): Resource<T> {
  const [state, setState] = useState<{ data?: T; error?: string }>({});
  const load = useCallback(
    async (signal?: AbortSignal) => {
      try {
        setState({ data: await requestJson<T>(path, { signal }) });
      } catch (error) {
        if (!signal?.aborted) setState({ error: messageOf(error) });
      }
    },
    [path],
  );
  useEffect(() => {
    const controller = new AbortController();
    void load(controller.signal);
    return () => controller.abort();
  }, [load]);
  return { ...state, reload: useCallback(() => load(), [load]) };
}
