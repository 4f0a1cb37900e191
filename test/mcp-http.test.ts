import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as HttpV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, it, onTestFinished } from 'vitest';
import { expectClean, serveHostilePage } from './support/hostile-page.ts';
import { testTool } from './support/test-gate.ts';
import { startTestServer } from './support/test-server.ts';

const info = { name: 'test', version: '1' };

async function connect(
  url: string,
  token: string,
  client = new Client(info),
  Transport = StreamableHTTPClientTransport,
) {
  await client.connect(
    new Transport(new URL('/mcp', url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }),
  );
  onTestFinished(() => client.close());
  return client;
}

it.each([
  ['v1', () => new ClientV1(info), HttpV1],
  [
    '2026-07-28',
    () => new Client(info, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    StreamableHTTPClientTransport,
  ],
])('serves a clean page at /mcp to a %s client with a tools-only token', async (_, makeClient, Transport) => {
  const page = await serveHostilePage();
  const { url, clientFor } = await startTestServer({ env: { POSTERN_ALLOW_HOSTS: page.host } });
  const { token } = await clientFor('owner', 'owner', 'tools-token');
  const client = await connect(url, token, makeClient() as Client, Transport as typeof StreamableHTTPClientTransport);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('fetch');
  expectClean(JSON.stringify(await client.callTool({ name: 'fetch', arguments: { url: page.url } })));
});

it('refuses a missing or wrong token, and another origin', async () => {
  const { url, owner } = await startTestServer();
  const list = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
  const anonymous = await fetch(`${url}/mcp`, { method: 'POST', body: JSON.stringify(list) });
  expect([anonymous.status, anonymous.headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
  expect((await owner.request('POST', '/mcp', list, { authorization: 'Bearer wrong' })).status).toBe(401);
  expect((await owner.request('POST', '/mcp', list, { origin: 'https://other.example' })).status).toBe(403);
});

it("offers only the readers and scanners of the caller's tier, within its quota", async () => {
  const limits = { quotas: { fetch: { free: 0, premium: 1 } } };
  const { url, owner, clientFor } = await startTestServer({
    env: { POSTERN_LIMITS: JSON.stringify(limits) },
    tools: [testTool()],
  });
  const call = async (client: Client, name: string, args = {}) =>
    JSON.stringify(await client.callTool({ name, arguments: args }));
  const names = async (client: Client) => (await client.listTools()).tools.map(({ name }) => name);

  const asOwner = await connect(url, owner.token);
  expect(await names(asOwner)).not.toContain('echo');
  expect(await call(asOwner, 'echo')).toContain('There is no tool named');

  const asFree = await connect(url, (await clientFor('first', 'free')).token);
  expect(await names(asFree)).not.toContain('fetch');
  expect(await call(asFree, 'fetch', { url })).toContain('The free tier does not include fetch');

  const asPremium = await connect(url, (await clientFor('second', 'premium')).token);
  expect(await call(asPremium, 'fetch', { url })).not.toContain('rate_limit');
  expect(await call(asPremium, 'fetch', { url })).toContain('rate_limit');
});
