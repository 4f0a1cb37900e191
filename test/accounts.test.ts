import { sql } from 'kysely';
import { describe, expect, it, vi } from 'vitest';
import { cookieClient, invite, jsonOf, PASSWORD, secretOf, signUp, skipAhead } from './support/test-accounts.ts';
import { testTool } from './support/test-gate.ts';
import { createClient, startTestServer } from './support/test-server.ts';

const DAY_MS = 86_400_000;
const form = (name: string, more = {}) => ({ name, email: `${name}@example.com`, password: PASSWORD, ...more });
const statusesOf = async (responses: Promise<Response>[]) => (await Promise.all(responses)).map((r) => r.status).sort();

describe('signing up', () => {
  it('needs an invitation, which gives its tier and works once', async () => {
    const server = await startTestServer();
    const stranger = cookieClient(server.url);
    expect(await stranger.get('/auth/options')).toEqual({ openSignUp: false, github: false, guests: false });
    const invitation = await invite(server, { tier: 'premium', note: 'a tester' });
    const attempt = (name: string, more = {}) => stranger.request('POST', '/auth/sign-up', form(name, more));

    expect(await jsonOf(attempt('a'))).toMatchObject({ error: { type: 'authorization', retryable: false } });
    expect((await attempt('a', { invitation, tier: 'owner' })).status).toBe(400);
    expect((await jsonOf(attempt('a', { invitation, password: 'short' }))).error.message).toContain('at least 8');
    expect(await statusesOf(['a', 'b'].map((name) => attempt(name, { invitation })))).toEqual([204, 403]);
    expect(await stranger.get('/api/account')).toMatchObject({ tier: 'premium', methods: ['password'] });
    expect(await server.owner.get('/api/admin/invitations')).toEqual({ items: [] });
    expect((await server.owner.get('/api/admin/users')).items).toHaveLength(2);
  });

  it('keeps the invitation when the email is taken, and tells no stranger that it is', async () => {
    const server = await startTestServer();
    await signUp(server, 'first');
    const invitation = await invite(server);
    const attempt = (body: object) => cookieClient(server.url).request('POST', '/auth/sign-up', body);
    expect((await attempt(form('first'))).status).toBe(403);
    expect((await attempt(form('FIRST', { invitation }))).status).toBe(409);
    expect((await attempt(form('second', { invitation }))).status).toBe(204);
  });

  it('takes no withdrawn or old invitation, and no other kind of link', async () => {
    const server = await startTestServer();
    const [withdrawn, old] = [await invite(server, { note: 'withdrawn' }), await invite(server)];
    const { items } = await server.owner.get('/api/admin/invitations');
    const path = `/api/admin/invitations/${items.find(({ note }: { note: string }) => note).id}`;
    expect(await statusesOf([1, 2].map(() => server.owner.request('DELETE', path)))).toEqual([204, 404]);
    const client = cookieClient(server.url);
    // An invitation's row names the owner, who made it.
    expect((await client.request('GET', `/auth/link?token=${old}`)).headers.get('location')).toBe('/?link=expired');
    expect((await client.request('POST', '/auth/reset', { token: old, password: PASSWORD })).status).toBe(403);
    const attempt = (invitation: string) => client.request('POST', '/auth/sign-up', form('a', { invitation }));
    expect((await attempt(withdrawn)).status).toBe(403);
    skipAhead(7 * DAY_MS);
    expect((await attempt(old)).status).toBe(403);
  });

  it('is open to all, ten times an hour at one address, while the owner says so', async () => {
    const { url, owner } = await startTestServer();
    const attempt = (name: string) => cookieClient(url).request('POST', '/auth/sign-up', form(name));
    await owner.request('PUT', '/api/admin/sign-up', { open: true });
    expect((await attempt('a')).status).toBe(204);
    expect(await statusesOf(Array.from({ length: 10 }, () => attempt('a')))).toEqual([...Array(9).fill(409), 429]);
    await owner.request('PUT', '/api/admin/sign-up', { open: false });
    expect((await attempt('b')).status).toBe(403);
  });
});

describe('passwords', () => {
  it('sign in, and say the same for a wrong password as for an unknown email', async () => {
    const server = await startTestServer();
    const { email } = await signUp(server, 'first');
    const client = cookieClient(server.url);
    const wrong = await jsonOf(client.signIn(email, 'wrong'));
    expect(wrong.error).toMatchObject({ type: 'authentication', requestId: expect.any(String) });
    expect((await jsonOf(client.signIn('nobody@example.com'))).error.message).toBe(wrong.error.message);
    expect((await client.signIn(' First@Example.com ')).status).toBe(204);
    expect(await jsonOf(client.request('PATCH', '/api/account', { name: 'New\nname' }))).toMatchObject({
      name: 'New name',
    });
    expect(server.logs.join()).not.toContain(PASSWORD);
    skipAhead(30 * DAY_MS);
    expect((await client.request('GET', '/api/session')).status).toBe(401);
  });

  it('are throttled after five failures, on every instance, without locking the user out elsewhere', async () => {
    const env = { POSTERN_TRUSTED_PROXIES: '127.0.0.1' };
    const server = await startTestServer({ env });
    const other = await startTestServer({ env: { ...env, POSTERN_DATA_DIR: server.app.settings.dataDir } });
    const { email } = await signUp(server, 'first');
    const at = ({ url }: { url: string }, address: string) => cookieClient(url, { 'x-forwarded-for': address });

    expect((await at(server, '192.0.2.1').signIn(email)).status).toBe(204);
    const guesses = Array.from({ length: 7 }, (_, n) => at(n % 2 ? server : other, '192.0.2.1').signIn(email, `${n}`));
    expect(await statusesOf(guesses)).toEqual([401, 401, 401, 401, 401, 429, 429]);
    const refused = await at(other, '192.0.2.1').signIn(email);
    expect([refused.status, Number(refused.headers.get('retry-after')) > 800]).toEqual([429, true]);
    expect((await at(other, '192.0.2.2').signIn(email)).status).toBe(204);
    skipAhead(15 * 60_000);
    expect((await at(server, '192.0.2.1').signIn(email)).status).toBe(204);
  });

  it('can be added by the owner, and changed only with the current one', async () => {
    const server = await startTestServer();
    const [here, elsewhere] = [cookieClient(server.url), cookieClient(server.url)];
    await here.request('GET', await server.signInLink());
    const put = (body: object) => here.request('PUT', '/api/account/password', body);
    const email = 'owner@example.com';
    expect((await put({ password: PASSWORD })).status).toBe(400);
    expect((await put({ password: PASSWORD, email: (await signUp(server, 'first')).email })).status).toBe(409);
    expect(await jsonOf(put({ password: PASSWORD, email }))).toMatchObject({ email, methods: ['password'] });
    await elsewhere.signIn(email);
    expect((await elsewhere.get('/api/session')).user).toMatchObject({ id: 'owner', tier: 'owner' });

    expect((await put({ password: 'another password' })).status).toBe(400);
    expect((await put({ password: 'another password', currentPassword: PASSWORD })).status).toBe(200);
    expect((await elsewhere.request('GET', '/api/session')).status).toBe(401);
    expect((await here.request('GET', '/api/session')).status).toBe(200);
    expect((await elsewhere.signIn(email, 'another password')).status).toBe(204);
  });

  it("are reset once with the owner's latest link, which ends the user's logins", async () => {
    const server = await startTestServer();
    const user = await signUp(server, 'first');
    const link = (id: string) => server.owner.request('POST', `/api/admin/users/${id}/reset-link`);
    expect([(await link('owner')).status, (await link('nobody')).status]).toEqual([400, 404]);
    const [replaced, latest] = [await jsonOf(link(user.id)), await jsonOf(link(user.id))];
    expect(latest.url).toContain(`${server.url}/reset#token=pst_`);

    const client = cookieClient(server.url);
    const reset = async (made: { url: string }) =>
      (await client.request('POST', '/auth/reset', { token: secretOf(made), password: 'another password' })).status;
    expect([await reset(replaced), await reset(latest), await reset(latest)]).toEqual([403, 204, 403]);
    expect((await client.get('/api/account')).id).toBe(user.id);
    expect((await user.request('GET', '/api/session')).status).toBe(401);
    expect((await user.signIn(user.email)).status).toBe(401);
    expect((await user.signIn(user.email, 'another password')).status).toBe(204);
  });
});

describe('API tokens', () => {
  it('work any number of times until they are revoked or expire, and are stored as hashes', async () => {
    const server = await startTestServer();
    const user = await signUp(server, 'first');
    const lasting = await jsonOf(user.request('POST', '/api/tokens', { name: 'laptop' }));
    const brief = await jsonOf(user.request('POST', '/api/tokens', { expiresInDays: 1 }));
    const use = async ({ token }: { token: string }) =>
      (await createClient(server.url, token).request('GET', '/api/session')).status;
    for (let count = 0; count < 12; count++) expect(await use(brief)).toBe(200);
    const { rows } = await sql`select * from api_tokens`.execute(server.app.database);
    expect(JSON.stringify(rows)).not.toContain('pst_');

    skipAhead(DAY_MS);
    expect([await use(brief), await use(lasting)]).toEqual([401, 200]);
    expect(await user.get('/api/tokens')).toEqual({ items: [{ ...lasting, token: undefined }] });
    await user.request('DELETE', `/api/tokens/${lasting.id}`);
    expect(await use(lasting)).toBe(401);
  });

  it('cannot, if tools-only, make a token or touch the account', async () => {
    const { url, owner } = await startTestServer();
    const agent = createClient(url, (await jsonOf(owner.request('POST', '/api/tokens', { toolsOnly: true }))).token);
    const tries = [
      agent.request('POST', '/api/tokens', {}),
      agent.request('PUT', '/api/account/password', { email: 'agent@example.com', password: PASSWORD }),
      agent.request('POST', '/api/admin/invitations', {}),
    ];
    expect(await statusesOf(tries)).toEqual([403, 403, 403]);
    expect((await agent.request('POST', '/api/tools/sanitize', { text: 'a' })).status).toBe(200);
  });
});

it("serves none of better-auth's own endpoints", async () => {
  const user = await signUp(await startTestServer(), 'first');
  const paths = ['sign-up/email', 'sign-in/email', 'update-user', 'api-key/create', 'callback/github'];
  const tries = paths.flatMap((path) => [`/auth/${path}`, `/api/auth/${path}`]).map((p) => user.request('POST', p, {}));
  expect(new Set(await statusesOf(tries))).toEqual(new Set([404]));
});

describe('tiers', () => {
  const env = { POSTERN_LIMITS: '{"quotas":{"echo":{"free":0,"premium":5}}}' };

  it('are set by the owner, and fall back to free at their end', async () => {
    const { owner, clientFor, app } = await startTestServer({ env, tools: [testTool()] });
    const user = await clientFor('first', 'free');
    const set = (body: object, id = 'first') => owner.request('PATCH', `/api/admin/users/${id}`, body);
    const tierEndsAt = new Date(Date.now() + DAY_MS).toISOString();
    const wrong = [{ tier: 'owner' }, { tierEndsAt }, { tier: 'premium', tierEndsAt: '2020-01-01' }];
    expect(await statusesOf([...wrong.map((body) => set(body)), set({ tier: 'free' }, 'owner')])).toEqual([
      400, 400, 400, 400,
    ]);
    expect((await set({ tier: 'free' }, 'nobody')).status).toBe(404);

    const call = async () => (await user.request('POST', '/api/tools/echo', { text: 'a' })).status;
    expect(await call()).toBe(403);
    expect(await jsonOf(set({ tier: 'premium', tierEndsAt }))).toMatchObject({ tier: 'premium', tierEndsAt });
    expect(await call()).toBe(200);
    const job = await app.accounts.callerById('first');
    expect(job).toEqual({ id: 'first', tier: 'premium' });

    skipAhead(DAY_MS);
    expect(await call()).toBe(403);
    expect(await user.get('/api/account')).toMatchObject({ tier: 'free', tierEndsAt: null });
    expect(await app.gate.call('echo', { text: 'a' }, { caller: job })).toMatchObject({ error: { status: 403 } });
  });

  it('hold from the next call of a reply in progress', async () => {
    const run = vi.fn(() => 'result');
    const { owner, clientFor, model } = await startTestServer({ env, tools: [testTool({ run })] });
    const echo = { calls: [{ name: 'echo', args: { text: 'a' } }] };
    model.script(echo, async () => {
      await owner.request('PATCH', '/api/admin/users/first', { tier: 'free' });
      return echo;
    });
    expect((await (await clientFor('first', 'premium')).chat('Go')).raw).toContain('authorization');
    expect(run).toHaveBeenCalledTimes(1);
  });

  it('give a suspended user nothing until the owner relents', async () => {
    const server = await startTestServer();
    const user = await signUp(server, 'first');
    const api = createClient(server.url, (await jsonOf(user.request('POST', '/api/tokens', {}))).token);
    const suspend = (suspended: boolean) => server.owner.request('PATCH', `/api/admin/users/${user.id}`, { suspended });
    const tries = () => [
      user.request('GET', '/api/session'),
      api.request('GET', '/api/session'),
      user.signIn(user.email),
    ];
    await suspend(true);
    expect(await statusesOf(tries())).toEqual([401, 401, 403]);
    expect(await server.app.accounts.callerById(user.id)).toBeUndefined();
    await suspend(false);
    expect(await statusesOf(tries())).toEqual([200, 200, 204]);
  });
});

describe('quotas', () => {
  const chatQuota = async (client: { get(path: string): Promise<{ items: { name: string }[] }> }) =>
    (await client.get('/api/quota')).items.find(({ name }) => name === 'chat');

  it('show what is left', async () => {
    const { owner, clientFor } = await startTestServer();
    const user = await clientFor('first', 'free');
    await user.chat('Hi');
    expect(await chatQuota(user)).toEqual({ name: 'chat', limit: 100, remaining: 99, resetAt: expect.any(String) });
    expect((await user.get('/api/quota')).items).toContainEqual({
      name: 'fetch',
      limit: 300,
      remaining: 300,
      resetAt: null,
    });
    expect(await owner.get('/api/quota')).toEqual({ tier: 'owner', windowMs: 5 * 3_600_000, items: [] });
    skipAhead(5 * 3_600_000);
    expect(await chatQuota(user)).toMatchObject({ remaining: 100, resetAt: null });
  });

  it.each([
    ['', 19],
    ['10.0.0.0/8', 19],
    ['127.0.0.0/8', 20],
  ])('of guests heed X-Forwarded-For only from a trusted proxy (%j)', async (proxies, remaining) => {
    const { url } = await startTestServer({ env: { POSTERN_GUESTS: '1', POSTERN_TRUSTED_PROXIES: proxies } });
    const guest = (address: string) => cookieClient(url, { 'x-forwarded-for': address });
    await (await guest('2001:db8:0:1::1').request('POST', '/chat', { message: 'Hi' })).text();
    expect(await chatQuota(guest('2001:db8:0:1::2'))).toMatchObject({ remaining: 19 });
    expect(await chatQuota(guest('2001:db8:0:2::1'))).toMatchObject({ remaining });
    expect((await guest('192.0.2.1').request('POST', '/api/tokens', {})).status).toBe(401);
  });
});
