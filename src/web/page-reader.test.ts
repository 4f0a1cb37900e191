import type { RequestListener } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { failed, hosts, startFakeWeb, succeeded } from '../../test/support/fake-web.ts';
import { startLocalServer } from '../../test/support/local-server.ts';
import { createPageReader, type PageReaderOptions, type ReadRequest } from './page-reader.ts';

const limits = { timeoutMs: 30_000, maxBytes: 2_000_000, maxRedirects: 3 };
const ARTICLE = '<title>Bees</title><p>Bees dance.</p><!-- a comment --><p hidden>Unseen.</p>';

function reader(options: Partial<PageReaderOptions>) {
  const pages = createPageReader({ limits, ...options });
  onTestFinished(() => pages.close());
  return (more: Partial<ReadRequest> = {}) =>
    pages.read({ url: 'http://site.test/', format: 'markdown', signal: new AbortController().signal, ...more });
}

const readerOf = async (listener: RequestListener) => reader(await startFakeWeb(listener));

it('reads the visible text of an allowed local page over a real connection', async () => {
  const server = await startLocalServer((_request, response) => response.end(ARTICLE));
  const request = { url: server.url, allowHosts: hosts(server.host) };
  const read = reader({});
  const page = succeeded(await read(request));
  expect(page).toMatchObject({
    url: `${server.url}/`,
    title: 'Bees',
    content: 'Bees dance.',
    originalLength: ARTICLE.length,
  });
  expect(page.hidden.join()).toContain('Unseen.');
  expect(failed(await read({ url: server.url })).type).toBe('authorization');
  await server.close();
});

it.each([
  'file:///etc/passwd',
  'ftp://site.test/',
  'javascript:1',
  'site.test',
  '',
  'http://',
  'http://./',
  'http://u:p@site.test/',
])('refuses the URL %j', async (url) => {
  const web = await startFakeWeb((_request, response) => response.end());
  expect(failed(await reader(web)({ url })).type).toBe('validation');
  expect(web.dialled).toEqual([]);
});

it.each([
  [404, 'HTTP 404 (Not Found)', false],
  [403, 'login', false],
  [429, 'in 120 s', true],
  [503, 'HTTP 503', true],
  [499, 'unknown status', false],
])('names status %i in its own words', async (status, words, retryable) => {
  const read = await readerOf((_request, response) =>
    response.writeHead(status, 'secret', { 'retry-after': '120' }).end('secret'),
  );
  const error = failed(await read());
  expect(error).toMatchObject({ message: expect.stringContaining(words), retryable });
  expect(error.message).not.toContain('secret');
});

it('times out on a body that stalls, and on a lookup that hangs', async () => {
  const read = await readerOf((request) => request.socket.write('HTTP/1.0 200 OK\r\n\r\n<p>Half'));
  expect(failed(await read({ timeoutMs: 100 }))).toMatchObject({
    type: 'timeout',
    message: expect.stringContaining('100 ms'),
  });
  expect(failed(await reader({ resolve: () => new Promise(() => {}) })({ timeoutMs: 20 })).type).toBe('timeout');
});

it('stops when its caller does', async () => {
  const controller = new AbortController();
  const read = await readerOf(() => controller.abort());
  expect(failed(await read({ signal: controller.signal })).message).toContain('stopped');
});

it('leaves no timer or socket behind', async () => {
  const read = await readerOf((_request, response) => response.end(ARTICLE));
  const held = () => process.getActiveResourcesInfo().filter((kind) => /Timeout|TCPSocket/.test(kind)).length;
  const before = held();
  for (let round = 0; round < 30; round++) succeeded(await read());
  await expect.poll(held).toBeLessThanOrEqual(before + 2);
});
