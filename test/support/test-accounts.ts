import { onTestFinished, vi } from 'vitest';
import type { startTestServer } from './test-server.ts';

export const PASSWORD = 'correct horse battery';

/** A client that keeps cookies, as a browser does, and follows no redirect. */
export function cookieClient(url: string, headers: Record<string, string> = {}) {
  const jar = new Map<string, string>();
  async function request(method: string, path: string, body?: unknown) {
    const response = await fetch(new URL(path, url), {
      method,
      redirect: 'manual',
      headers: { cookie: [...jar.values()].join('; '), ...headers },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    for (const cookie of response.headers.getSetCookie()) {
      jar.set(cookie.split('=')[0] as string, cookie.split(';')[0] as string);
    }
    return response;
  }
  return {
    request,
    get: async (path: string) => jsonOf(request('GET', path)),
    signIn: (email: string, password = PASSWORD) => request('POST', '/auth/sign-in', { email, password }),
  };
}

export const jsonOf = async (response: Response | Promise<Response>) => JSON.parse(await (await response).text());

/** The secret at the end of an invitation or a reset link. */
export const secretOf = ({ url }: { url: string }) => url.split('=')[1] as string;

type Server = Awaited<ReturnType<typeof startTestServer>>;

export async function invite({ owner }: Server, fields = {}) {
  return secretOf(await jsonOf(owner.request('POST', '/api/admin/invitations', fields)));
}

/** Invites NAME@example.com, who signs up and is then signed in. */
export async function signUp(server: Server, name: string, fields = {}) {
  const client = cookieClient(server.url);
  const email = `${name}@example.com`;
  const invitation = await invite(server, fields);
  await client.request('POST', '/auth/sign-up', { name, email, password: PASSWORD, invitation });
  return { ...client, email, id: (await client.get('/api/account')).id as string };
}

/** Moves the clock on until the test ends. */
export function skipAhead(ms: number) {
  const now = Date.now() + ms;
  vi.useFakeTimers({ toFake: ['Date'] }).setSystemTime(now);
  onTestFinished(() => void vi.useRealTimers());
}
