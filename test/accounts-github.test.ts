import { createHash } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { sql } from 'kysely';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startLocalServer } from './support/local-server.ts';
import { cookieClient, invite, jsonOf, signUp } from './support/test-accounts.ts';
import { startTestServer } from './support/test-server.ts';

const SECRET = 'github-secret-for-tests';
const ACCESS = 'access-for-tests';
const env = {
  POSTERN_GITHUB_CLIENT_ID: 'client',
  POSTERN_GITHUB_CLIENT_SECRET: SECRET,
  POSTERN_PUBLIC_URL: 'https://postern.example',
};

type Client = Pick<ReturnType<typeof cookieClient>, 'request'>;

/** Postern, and a stand-in for GitHub on loopback. `fetch` reaches nothing else until the test ends. */
async function startWithGitHub() {
  let challenge: string | null = null;
  const github = await startLocalServer(async (request, response) => {
    const body = new URLSearchParams(await text(request));
    const proof = createHash('sha256')
      .update(body.get('code_verifier') ?? '')
      .digest('base64url');
    const granted = body.get('code') === 'good' && body.get('client_secret') === SECRET && proof === challenge;
    const answers: Record<string, unknown> = {
      '/login/oauth/access_token': granted ? { access_token: ACCESS, scope: 'user:email' } : { error: 'bad_code' },
      '/user': { id: 7, login: 'tester', name: null, email: null, avatar_url: 'https://avatars.example/7' },
      '/user/emails': [{ email: 'tester@example.com', primary: true, verified: true }],
    };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answers[request.url ?? '']));
  });
  const realFetch = fetch;
  vi.stubGlobal('fetch', (target: string | URL, init?: RequestInit) => {
    const url = String(target).replace(/^https:\/\/(?:api\.)?github\.com/, github.url);
    return url.startsWith('http://127.0.0.1:') ? realFetch(url, init) : Promise.reject(new Error(`Refused ${url}`));
  });
  onTestFinished(async () => {
    vi.unstubAllGlobals();
    await github.close();
  });

  /** Goes to GitHub and back, and says where the browser ends up. */
  async function visit(client: Client, { path = '/auth/github', body = {}, answer = 'code=good', back = client } = {}) {
    const { origin, searchParams } = new URL((await jsonOf(client.request('POST', path, body))).url);
    expect([origin, searchParams.get('redirect_uri')]).toEqual([
      'https://github.com',
      'https://postern.example/auth/callback/github',
    ]);
    challenge = searchParams.get('code_challenge');
    const response = await back.request('GET', `/auth/callback/github?${answer}&state=${searchParams.get('state')}`);
    for (const cookie of response.headers.getSetCookie()) expect(cookie).toMatch(/HttpOnly; Secure/);
    return response.headers.get('location');
  }
  return { server: await startTestServer({ env }), visit };
}

it('signs up with an invitation, signs in again without, and keeps no token of GitHub', async () => {
  const { server, visit } = await startWithGitHub();
  const client = cookieClient(server.url);
  expect(await visit(client)).toContain('/sign-in?error=invitation_needed');
  expect(await visit(client, { body: { invitation: await invite(server, { tier: 'premium' }) } })).toBe('/');
  const account = await client.get('/api/account');
  expect(account).toMatchObject({ name: 'tester', email: 'tester@example.com', tier: 'premium', methods: ['github'] });

  expect((await client.request('DELETE', '/api/account/github')).status).toBe(400);

  const later = cookieClient(server.url);
  expect(await visit(later)).toBe('/');
  expect(await later.get('/api/account')).toEqual(account);
  const { rows } = await sql`select * from identities`.execute(server.app.database);
  expect(JSON.stringify([rows, server.logs])).not.toMatch(new RegExp(`${ACCESS}|${SECRET}`));

  await server.owner.request('PATCH', `/api/admin/users/${account.id}`, { suspended: true });
  expect(await visit(cookieClient(server.url))).toContain('/sign-in?error=suspended');
});

it('joins an account with the same email only while its user has it connected', async () => {
  const { server, visit } = await startWithGitHub();
  const user = await signUp(server, 'tester');
  const other = cookieClient(server.url);
  expect(await visit(other)).toBe('/sign-in?error=account_not_linked');
  expect(await visit(user, { path: '/api/account/github' })).toBe('/account');
  expect(await visit(user, { path: '/api/account/github' })).toBe('/account');
  expect(await visit(other)).toBe('/');
  expect(await other.get('/api/account')).toMatchObject({ id: user.id, methods: ['password', 'github'] });
  expect(await visit(await signUp(server, 'second'), { path: '/api/account/github' })).toContain('/account?error=');
  expect((await server.owner.request('POST', '/api/account/github')).status).toBe(400);
  await user.request('DELETE', '/api/account/github');
  expect(await visit(other)).toBe('/sign-in?error=account_not_linked');
});

it("takes no wrong code, no refusal and no other browser's answer", async () => {
  const { server, visit } = await startWithGitHub();
  await server.owner.request('PUT', '/api/admin/sign-up', { open: true });
  const [client, back] = [cookieClient(server.url), cookieClient(server.url)];
  expect(await visit(client, { answer: 'code=bad' })).toBe('/sign-in?error=invalid_code');
  expect(await visit(client, { answer: 'error=access_denied' })).toBe('/sign-in?error=access_denied');
  expect(await visit(client, { back })).toBe('/sign-in?error=state_mismatch');
  expect((await server.owner.get('/api/admin/users')).items).toHaveLength(1);
  expect(await visit(client)).toBe('/');
});

it('says which settings are missing', async () => {
  const { url } = await startTestServer();
  const { error } = await jsonOf(cookieClient(url).request('POST', '/auth/github', {}));
  expect(error.message).toContain('POSTERN_GITHUB_CLIENT_ID');
  await expect(startTestServer({ env: { POSTERN_GITHUB_CLIENT_ID: 'client' } })).rejects.toThrow('go together');
});
