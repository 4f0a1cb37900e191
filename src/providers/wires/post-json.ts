import { request as httpRequest, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';

const CONNECT_MS = 10_000;

/** A compressor on the way would hold tokens back until it has enough of them. */
const HEADERS = {
  'content-type': 'application/json',
  accept: '*/*',
  'accept-encoding': 'identity',
  'user-agent': 'postern',
};

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

/** Some gateways compress whatever was asked for. A fault of either stream reaches whoever reads the body. */
function decoded(response: IncomingMessage): Readable {
  const encoding = response.headers['content-encoding']?.toLowerCase() ?? '';
  if (!/^(?:(?:x-)?gzip|deflate|br)$/.test(encoding)) return response;
  return pipeline(response, encoding === 'br' ? createBrotliDecompress() : createUnzip(), () => {});
}

/**
 * Resolves when the answer's headers have come, and follows no redirect. Unlike `fetch`, it needs no web stream for
 * each token and no second HTTP parser in memory.
 */
export function postJson(
  url: URL,
  body: object,
  options: { headers: Record<string, string>; signal: AbortSignal | undefined },
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    options.signal?.throwIfAborted();
    const send = url.protocol === 'https:' ? httpsRequest : httpRequest;
    const request = send(url, { method: 'POST', headers: { ...HEADERS, ...options.headers } }, (response) =>
      resolve({ status: response.statusCode ?? 500, headers: response.headers, body: decoded(response) }),
    );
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
