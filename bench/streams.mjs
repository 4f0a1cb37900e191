// What the server spends on a streamed token, and how long the first one takes, beside a bare fetch-and-SSE relay.
import { setTimeout as sleep } from 'node:timers/promises';
import { readReply } from './support/chat-client.mjs';
import { percentile, startModel, startPostern, startRelay } from './support/processes.mjs';

const STREAMS = 200;
const PER_SECOND = 30;
const TOKENS = 300;

/**
 * Keeps 200 streams open for two replies each, with their starts spread out. The second replies are measured.
 * @param {{ url: string, usage(): Promise<{ cpuMicros: number }> }} server
 * @param {string} path
 * @param {string} token
 */
async function measure(server, path, token = '') {
  const replyMs = (TOKENS / PER_SECOND) * 1000;
  await Promise.all(Array.from({ length: 50 }, () => readReply(server.url + path, token)));
  const before = await server.usage();
  const pairs = await Promise.all(
    Array.from({ length: STREAMS }, async (_, index) => {
      await sleep((index / STREAMS) * replyMs);
      return [await readReply(server.url + path, token), await readReply(server.url + path, token)];
    }),
  );
  const cpuMicros = (await server.usage()).cpuMicros - before.cpuMicros;
  const waits = pairs.map(([, reply]) => reply?.firstTokenMs ?? Number.NaN);
  return {
    perToken: cpuMicros / (STREAMS * 2 * TOKENS),
    p50: percentile(waits, 0.5),
    p99: percentile(waits, 0.99),
    dropped: pairs.flat().filter(({ tokens }) => tokens !== TOKENS).length,
  };
}

const model = await startModel(TOKENS, PER_SECOND);
const relay = await startRelay(model.url);
const postern = await startPostern(model.url);
const results = {
  'bare relay': await measure(relay, '/chat'),
  Postern: await measure(postern, '/chat', postern.token),
};
await Promise.all([model, relay, postern].map((server) => server.stop()));

console.log(
  `${STREAMS} streams at ${PER_SECOND} tokens a second, ${TOKENS} tokens a reply. CPU includes storing each turn.`,
);
console.table(
  Object.entries(results).map(([server, { perToken, p50, p99, dropped }]) => ({
    server,
    'CPU a token (µs)': Number(perToken.toFixed(1)),
    'first token p50 (ms)': Number(p50.toFixed(1)),
    'first token p99 (ms)': Number(p99.toFixed(1)),
    dropped,
  })),
);
const ratio = results.Postern.perToken / results['bare relay'].perToken;
console.log(`CPU a token: ${ratio.toFixed(2)} times the relay's (target: at most 2)`);
