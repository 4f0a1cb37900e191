import { createStore } from './store.ts';

/** A refusal by the server, or, with status 0, a failure to reach it. The message is for a person. */
export class ApiError extends Error {
  readonly status: number;
  readonly requestId: string | undefined;

  constructor(message: string, status: number, requestId?: string) {
    super(message);
    this.status = status;
    this.requestId = requestId;
  }
}

/** Becomes true when the server stops accepting this browser's login. */
export const loginRefused = createStore(false);

export interface RequestOptions {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  body?: unknown;
  signal?: AbortSignal;
}

/** Calls the server. Anything but a 2xx answer throws an `ApiError`. */
export async function request(path: string, { method = 'GET', body, signal }: RequestOptions = {}): Promise<Response> {
  const json =
    body === undefined ? {} : { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
  const response = await fetch(path, { method, signal, ...json }).catch(() => {
    throw new ApiError('Postern cannot be reached. Check that the server is running, then try again.', 0);
  });
  if (response.ok) return response;
  if (response.status === 401 && !path.startsWith('/auth/')) loginRefused.set(true);
  const { message, requestId } = readErrorBody(await response.text().catch(() => ''));
  throw new ApiError(message ?? `The server answered with status ${response.status}.`, response.status, requestId);
}

export async function requestJson<T>(path: string, options?: RequestOptions): Promise<T> {
  return (await request(path, options)).json();
}

/** The fields of `{ error: { … } }`, or none if the text is something else, such as a proxy's error page. */
export function readErrorBody(text: string): { type?: string; message?: string; requestId?: string } {
  try {
    return JSON.parse(text).error ?? {};
  } catch {
    return {};
  }
}

export function messageOf(error: unknown): string {
  return error instanceof ApiError ? error.message : 'Something went wrong in this page. Reload it and try again.';
}

/** The path with those parameters that have a value. */
export function withQuery(path: string, parameters: Record<string, string | number | null | undefined>): string {
  const given = Object.entries(parameters).filter(([, value]) => value || value === 0);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return query.size > 0 ? `${path}?${query}` : path;
}
