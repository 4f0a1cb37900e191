// Servers for the benchmarks, each a process of its own on loopback that reports its CPU time and memory.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** @param {string} path from the package's root */
export const own = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const REPORT = `process.on('message', () => { const { user, system } = process.cpuUsage();
  const { rss, heapUsed } = process.memoryUsage();
  process.send({ cpuMicros: user + system, megabytes: rss / 1e6, heapMegabytes: heapUsed / 1e6 }); });
  process.channel.unref();`;

/** A folder that is removed when the benchmark ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'postern-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * @param {number[]} values
 * @param {number} share from 0 to 1
 */
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? Number.NaN;

/**
 * Starts a program that prints its URL.
 * @param {string[]} args for Node
 * @param {Record<string, string>} [env]
 */
export async function startServer(args, env = {}) {
  const child = spawn(process.execPath, ['--import', `data:text/javascript,${REPORT}`, ...args], {
    env,
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  process.once('exit', () => child.kill('SIGKILL'));
  const [printed] = await once(/** @type {import('node:stream').Readable} */ (child.stdout), 'data');
  return {
    url: /http:\/\/[\d.:]+/.exec(String(printed))?.[0] ?? '',
    /** @returns {Promise<{ cpuMicros: number, megabytes: number, heapMegabytes: number }>} */
    async usage() {
      child.send('usage');
      return (await once(child, 'message'))[0];
    },
    async stop() {
      child.kill();
      await once(child, 'exit');
    },
  };
}

const PEERS = own('bench/support/stream-peers.mjs');

/**
 * An OpenAI-style endpoint whose every reply has `tokens` tokens.
 * @param {number} tokens
 * @param {number} perSecond
 */
export const startModel = (tokens, perSecond) => startServer([PEERS, 'model', String(tokens), String(perSecond)]);

/** @param {string} modelUrl */
export const startRelay = (modelUrl) => startServer([PEERS, 'relay', modelUrl]);

/**
 * @param {string} modelUrl
 * @param {Record<string, string>} [settings]
 */
export async function startPostern(modelUrl, settings = {}) {
  const bin = own('dist/cli/bin.js');
  const model = { POSTERN_MODEL_URL: `${modelUrl}/v1`, POSTERN_MODEL: 'bench' };
  const env = {
    POSTERN_DATA_DIR: scratchFolder(),
    POSTERN_PORT: '0',
    POSTERN_LOG_LEVEL: 'error',
    ...model,
    ...settings,
  };
  const token = execFileSync(process.execPath, [bin, 'token', 'create'], { env, encoding: 'utf8' }).trim();
  return { ...(await startServer([bin, 'serve'], env)), token };
}
