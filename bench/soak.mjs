// The server's memory under a light mixed load, and at rest before and after. node bench/soak.mjs [MINUTES]
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { readReply } from './support/chat-client.mjs';
import { percentile, startModel, startPostern, startRelay } from './support/processes.mjs';
import { sentence } from './support/prose.mjs';

const MINUTES = Number(process.argv[2] ?? 10);
if (!(MINUTES > 0 && MINUTES <= 1440)) {
  console.error('Usage: node bench/soak.mjs [MINUTES], with at most 1440 minutes.');
  process.exit(2);
}
const ROUNDS = Math.max(10, Math.round(MINUTES * 60));
const TOKENS = 60;
const TURNS_A_CHAT = 10;
const REST_MS = Math.min(120, ROUNDS) * 1000;

const site = createServer((request, response) => {
  const page = Number(request.url?.slice(1));
  const paragraphs = Array.from({ length: 200 }, (_, at) => `<p>${sentence(page * 200 + at)}</p>`);
  response.writeHead(200, { 'content-type': 'text/html' });
  response.end(`<!doctype html><title>Report ${page}</title><main>${paragraphs.join('')}</main>`);
}).listen(0, '127.0.0.1');
await once(site, 'listening');
const host = `127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (site.address()).port}`;

const model = await startModel(TOKENS, 200);
const postern = await startPostern(model.url, { POSTERN_ALLOW_HOSTS: host });
const bare = await startRelay(model.url);

/**
 * @param {string} tool
 * @param {object} args
 */
async function call(tool, args) {
  const response = await fetch(`${postern.url}/api/tools/${tool}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${postern.token}`, 'content-type': 'application/json' },
    body: JSON.stringify(args),
  });
  const answer = await response.text();
  if (!response.ok) throw new Error(`${tool} failed: ${answer}`);
}

/** @type {string | undefined} */
let conversationId;

/** @param {number} round */
async function work(round) {
  const body = { message: sentence(round), conversationId: round % TURNS_A_CHAT ? conversationId : undefined };
  const [reply] = await Promise.all([
    readReply(`${postern.url}/chat`, postern.token, body),
    readReply(`${bare.url}/chat`, '', body),
    call('fetch', { url: `http://${host}/${round}` }),
    call('remember', { fact: sentence(round) }),
  ]);
  if (reply.tokens !== TOKENS) throw new Error(`A reply had ${reply.tokens} of ${TOKENS} tokens.`);
  conversationId = reply.conversationId;
}

async function sample() {
  const { megabytes, heapMegabytes } = await postern.usage();
  return { resident: megabytes, heap: heapMegabytes, relay: (await bare.usage()).megabytes };
}

/**
 * @param {string} when
 * @param {Awaited<ReturnType<typeof sample>>[]} samples
 */
function summary(when, samples) {
  /** @param {'resident' | 'heap' | 'relay'} key @param {number} share */
  const at = (key, share) =>
    Math.round(
      percentile(
        samples.map((one) => one[key]),
        share,
      ),
    );
  return {
    when,
    'resident, median (MB)': at('resident', 0.5),
    'heap, lowest (MB)': at('heap', 0),
    'bare relay, resident (MB)': at('relay', 0.5),
  };
}

await sleep(REST_MS / 8);
const rows = [summary('idle, after the start', [await sample()])];
const samples = [];
for (let round = 0; round < ROUNDS; round++) {
  await Promise.all([work(round), sleep(1000)]);
  samples.push(await sample());
}
for (let tenth = 0; tenth < 10; tenth++) {
  const [from, to] = [Math.floor((tenth * ROUNDS) / 10), Math.floor(((tenth + 1) * ROUNDS) / 10)];
  rows.push(summary(`${from} to ${to} s`, samples.slice(from, to)));
}
await sleep(REST_MS);
rows.push(summary(`idle, ${REST_MS / 1000} s after the load`, [await sample()]));
await Promise.all([model, bare, postern].map((server) => server.stop()));
site.close();

console.log(`Each second: a chat turn, a fetch of a new 20 KB page and a new memory. The relay gets the chat alone.`);
console.table(rows);
console.log('Target: flat after warm-up, and under 150 MB idle.');
