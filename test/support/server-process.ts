import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { BIN } from './test-cli.ts';

/** `postern serve` as a process of its own, on a free port. It is killed when the test ends. */
export async function startServerProcess(settings: Record<string, string>, nodeFlags: string[] = [], bin = BIN) {
  const env = { POSTERN_PORT: '0', POSTERN_LOG_LEVEL: 'error', ...settings };
  const child = spawn(process.execPath, [...nodeFlags, bin, 'serve'], { env, cwd: settings.POSTERN_DATA_DIR });
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill('SIGKILL'));
  let errors = '';
  child.stderr.on('data', (chunk) => {
    errors += chunk;
  });
  const [printed] = await Promise.race([once(child.stdout, 'data'), exited]);
  const url = /http:\/\/[\d.:]+/.exec(String(printed))?.[0];
  if (!url) throw new Error(`The server did not start: ${errors}`);
  return { url, child, exited };
}
