import { useCallback, useEffect, useRef, useState } from 'react';
import { ApiError, messageOf, requestJson } from './api.ts';
import { poll } from './poll.ts';

export interface Resource<T> {
  data?: T;
  error?: string;
  /** The error is that there is no such thing. */
  missing?: boolean;
  /** Changes whenever `data` is replaced. */
  version?: number;
  reload(): Promise<void>;
}

/** Loads JSON from `path`, and again every `pollMs` while the page is in view. The last data stays on show meanwhile. */
export function useResource<T>(path: string, { pollMs }: { pollMs?: number } = {}): Resource<T> {
  const [state, setState] = useState<Omit<Resource<T>, 'reload'>>({});
  const latest = useRef(0);

  const reload = useCallback(async () => {
    const version = ++latest.current;
    const outcome = await requestJson<T>(path).then(
      (data) => ({ data, version }),
      (error) => ({ error: messageOf(error), missing: error instanceof ApiError && error.status === 404 }),
    );
    if (version === latest.current) setState(outcome);
  }, [path]);

  useEffect(() => (pollMs ? poll(reload, pollMs) : void reload()), [reload, pollMs]);

  return { ...state, reload };
}
