import { useCallback, useEffect, useState } from 'react';
import { messageOf, requestJson } from './api.ts';

export interface Resource<T> {
  data?: T;
  error?: string;
  /** Changes whenever `data` is replaced. */
  version?: number;
  reload(): Promise<void>;
}

/** Loads JSON from `path`. The last data stays on show while a reload is under way. */
export function useResource<T>(path: string): Resource<T> {
  const [state, setState] = useState<Omit<Resource<T>, 'reload'>>({});
  const load = useCallback(
    async (signal?: AbortSignal) => {
      try {
        const data = await requestJson<T>(path, { signal });
        setState(({ version = 0 }) => ({ data, version: version + 1 }));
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
