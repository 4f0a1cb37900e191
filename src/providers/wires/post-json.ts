import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';

const CONNECT_MS = 10_000;

/**
 * Resolves when the answer's headers have come, and follows no redirect. Unlike `fetch`, it needs no web stream for
 * each token and no second HTTP parser in memory.
 */
export function postJson(
  url: URL,
  body: object,
  options: { headers: Record<string, string>; signal: AbortSignal | undefined },
): Promise<IncomingMessage> {
  const headers = { 'content-type': 'application/json', accept: '*/*', 'user-agent': 'postern', ...options.headers };
  return new Promise((resolve, reject) => {
    options.signal?.throwIfAborted();
    const send = url.protocol === 'https:' ? httpsRequest : httpRequest;
    const request = send(url, { method: 'POST', headers }, resolve);
    const connecting = setTimeout(() => {
      if (request.socket?.connecting) request.destroy(new Error('The connection was not accepted in time.'));
    }, CONNECT_MS);
    // With no error: Node would raise it, unheard, on a socket whose answer has just fully arrived.
    const abort = (): void => void request.destroy();
    options.signal?.addEventListener('abort', abort);
    request.on('error', reject).on('close', () => {
      clearTimeout(connecting);
      options.signal?.removeEventListener('abort', abort);
    });
    request.end(JSON.stringify(body));
  });
}
