import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { startLocalServer } from './local-server.ts';

const DEBIAN = '/usr/lib/postgresql';
const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
export const POSTGRES_NAMES = ['postgres', ...versions.map((version) => `${DEBIAN}/${version}/bin/postgres`)];

export async function runSql(url: string, statement: string): Promise<void> {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** A server of its own on a free loopback port, in a temporary folder. */
export async function startPostgres(program: string, settings = ['fsync=off']) {
  const folder = mkdtempSync(join(tmpdir(), 'postern-pg-'));
  // PostgreSQL will not run as root.
  const user = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, stdio: 'ignore' as const };
  const initdb = join(dirname(realpathSync(program)), 'initdb');
  execFileSync(
    initdb,
    ['-D', folder, '-U', 'postern', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync'],
    options,
  );

  const probe = await startLocalServer(() => {});
  await probe.close();
  const url = `postgres://postern@${probe.host}/postgres`;
  const given = ['listen_addresses=127.0.0.1', `port=${new URL(url).port}`, 'unix_socket_directories=', ...settings];
  let child: ChildProcess | undefined;

  async function start(): Promise<void> {
    child = spawn(program, ['-D', folder, ...given.flatMap((setting) => ['-c', setting])], options);
    for (let tries = 0; ; tries++) {
      try {
        return await runSql(url, 'select 1');
      } catch (error) {
        if (tries > 600) throw error;
        await sleep(100);
      }
    }
  }

  /** SIGQUIT ends it at once, as a crash would. */
  async function stop(signal: 'SIGINT' | 'SIGQUIT' = 'SIGINT'): Promise<void> {
    if (child?.exitCode === null && child.kill(signal)) await once(child, 'exit');
  }

  await start();
  return {
    url,
    start,
    stop,
    async close() {
      await stop('SIGQUIT');
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
