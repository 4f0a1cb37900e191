import { randomUUID } from 'node:crypto';
import { finished } from 'node:stream/promises';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { lazy } from '../base/lazy.ts';
import { messageOf } from '../base/setup-error.ts';
import { databaseDown } from '../gate/breaker.ts';
import type { CallResult } from '../gate/types.ts';
import { createMcpServer } from '../mcp/server.ts';
import { readerTools } from '../tools/catalog.ts';
import { readSettings, startApp } from './open.ts';
import type { ExitCode, Terminal } from './terminal.ts';

/** Serves until stdin closes. The app opens on the first call, so that the tools are listed at once. */
export async function serveMcp(terminal: Terminal): Promise<ExitCode> {
  const settings = await readSettings(terminal, { dotenv: false });
  const app = lazy(() => startApp(terminal, settings, { logLevel: 'warn' }));
  const tools = readerTools(settings, {
    pageReader: async () => (await app()).services.pageReader(),
    model: async () => (await app()).services.model(),
  });
  const calls = new Set<Promise<CallResult>>();

  async function call(name: string, args: unknown, signal: AbortSignal): Promise<CallResult> {
    try {
      return await (await app()).gate.call(name, args, { signal });
    } catch (error) {
      terminal.stderr.write(`${JSON.stringify({ level: 'error', msg: messageOf(error) })}\n`);
      return { ...databaseDown(), requestId: randomUUID(), durationMs: 0 };
    }
  }

  function tracked(...args: Parameters<typeof call>): Promise<CallResult> {
    const result = call(...args).finally(() => calls.delete(result));
    calls.add(result);
    return result;
  }

  const server = serveStdio(() => createMcpServer({ tools, call: tracked }), {
    transport: new StdioServerTransport(terminal.stdin, terminal.stdout),
  });
  await Promise.race([finished(terminal.stdin, { writable: false }).catch(() => {}), terminal.interrupted()]);
  await server.close();
  await Promise.all(calls);
  await (await app.ifStarted())?.close();
  return 0;
}
