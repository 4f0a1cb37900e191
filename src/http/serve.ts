import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { App } from '../app.ts';
import { codeOf, messageOf, SetupError } from '../base/setup-error.ts';
import { createHttpApp } from './create-http-app.ts';

export interface HttpServer {
  port: number;
  /** Stops listening, stops the replies in progress and lets their streams end. */
  close(): Promise<void>;
}

const CLOSE_GRACE_MS = 2000;

export async function serveHttp(app: App): Promise<HttpServer> {
  const { host, port } = app.settings;
  const server = createServer(getRequestListener(createHttpApp(app).fetch));
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const problem = codeOf(cause) === 'EADDRINUSE' ? 'the port is in use' : messageOf(cause);
    const address = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
    throw new SetupError(`Cannot listen on ${address}: ${problem}. Set POSTERN_PORT or POSTERN_HOST.`, { cause });
  }

  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      await Promise.all([app.scheduler.stop(), app.agent.close()]);
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      const force = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await closed;
      clearInterval(sweep);
      clearTimeout(force);
    },
  };
}
