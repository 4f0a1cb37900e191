import { once } from 'node:events';
import { isIP, type LookupFunction, Socket } from 'node:net';
import { connect as connectTls, type TLSSocket } from 'node:tls';
import { ok, type Result } from '../base/failure.ts';
import { addressesOf, checkAddresses, type Resolve, systemResolve } from './address-guard.ts';
import { untilAborted } from './deadline.ts';
import type { HostList } from './host-list.ts';
import { networkFailure, stopped } from './network-failure.ts';
import type { Endpoint } from './web-url.ts';

/** Opens a TCP connection to one of the addresses. */
export type Connect = (target: { addresses: string[]; port: number; signal: AbortSignal }) => Promise<Socket>;

export interface DialerOptions {
  resolve?: Resolve;
  connect?: Connect;
}

export interface DialRequest extends Endpoint {
  allowHosts: HostList;
  /** Aborting it closes the connection, at any time. */
  signal: AbortSignal;
}

export interface Connection {
  socket: Socket;
  isPrivate: boolean;
}

/** The only way out to the web: looks a host up once, checks its addresses, and connects to those. */
export type Dial = (request: DialRequest) => Promise<Result<Connection>>;

/** Ties a socket's life to a signal. Its errors reach whoever uses it, and never the process. */
function closeOnAbort<S extends Socket>(socket: S, signal: AbortSignal): S {
  const close = (): void => void socket.destroy();
  socket.on('error', close).once('close', () => signal.removeEventListener('abort', close));
  if (signal.aborted) close();
  else signal.addEventListener('abort', close, { once: true });
  return socket;
}

const systemConnect: Connect = async ({ addresses, port, signal }) => {
  signal.throwIfAborted();
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  // Node tries each address in turn only for a name, so it gets a name that stands for the checked addresses.
  const lookup: LookupFunction = (_name, _options, answer) => process.nextTick(answer, null, found);
  const socket = closeOnAbort(new Socket(), signal);
  socket.connect({
    host: 'checked.invalid',
    port,
    lookup,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: 1000,
  });
  await once(socket, 'connect', { signal });
  return socket;
};

/** Starts TLS on an open connection, and verifies the certificate against `host`. */
export async function startTls(socket: Socket, host: string, signal: AbortSignal): Promise<TLSSocket> {
  const servername = isIP(host) === 0 ? host : undefined;
  const secure = closeOnAbort(connectTls({ socket, host, servername, ALPNProtocols: ['http/1.1'] }), signal);
  await once(secure, 'secureConnect', { signal });
  return secure;
}

export function createDialer({ resolve = systemResolve, connect = systemConnect }: DialerOptions = {}): Dial {
  return async ({ host, port, allowHosts, signal }) => {
    try {
      signal.throwIfAborted();
      const addresses = await untilAborted(addressesOf(host, resolve), signal);
      if (addresses.length === 0) throw Object.assign(new Error('No address'), { code: 'ENOTFOUND' });
      const checked = checkAddresses({ host, port }, addresses, allowHosts);
      if (!checked.ok) return checked;
      const socket = await connect({ addresses: checked.value.addresses, port, signal });
      return ok({ socket: closeOnAbort(socket, signal), isPrivate: checked.value.isPrivate });
    } catch (error) {
      return signal.aborted ? stopped() : networkFailure(error);
    }
  };
}
