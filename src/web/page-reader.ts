import { fail, ok, type Result, unexpected } from '../base/failure.ts';
import type { Logger } from '../base/logger.ts';
import { readHtml } from '../extract/index.ts';
import { decodeText } from './charset.ts';
import { withDeadline } from './deadline.ts';
import { createDialer, type DialerOptions } from './dialer.ts';
import type { HostList } from './host-list.ts';
import { httpRequest } from './http-client.ts';
import { describeBinary, textKind } from './media-kind.ts';
import { statusFailure } from './status-failure.ts';
import { parseWebUrl } from './web-url.ts';

export interface PageReaderOptions extends DialerOptions {
  limits: { timeoutMs: number; maxBytes: number; maxRedirects: number };
  logger?: Logger;
}

export interface ReadRequest {
  url: string;
  format: 'markdown' | 'text';
  /** The private hosts that this caller may reach. */
  allowHosts?: HostList;
  timeoutMs?: number;
  signal: AbortSignal;
}

/** A page as a person would see it. Nothing in it is sanitized yet. */
export interface Page {
  /** After redirects. */
  url: string;
  title: string;
  content: string;
  author?: string;
  published?: string;
  /** Text that the page holds but does not show. */
  hidden: string[];
  /** Characters in the document as served. */
  originalLength: number;
}

export interface PageReader {
  read(request: ReadRequest): Promise<Result<Page>>;
  close(): Promise<void>;
}

const isSuccess = (status: number): boolean => status >= 200 && status < 300;

export function createPageReader(options: PageReaderOptions): PageReader {
  const { limits } = options;
  const dial = createDialer(options);

  async function read({ url: address, format, allowHosts, signal }: ReadRequest): Promise<Result<Page>> {
    const url = parseWebUrl(address);
    if (!url.ok) return url;
    const response = await httpRequest(dial, { ...limits, url: url.value, allowHosts, wantsBody: isSuccess, signal });
    if (!response.ok) return response;
    const { status, headers, body } = response.value;
    if (!isSuccess(status)) return statusFailure(status, headers['retry-after']);
    const contentType = headers['content-type'] ?? '';
    const binary = describeBinary(body, contentType);
    if (binary !== undefined) return fail('validation', `That URL is ${binary}, not a page with text to read.`);
    const text = decodeText(body, contentType);
    const source = { url: response.value.url.href, originalLength: text.length };
    if (textKind(text, contentType, source.url) !== 'html') {
      return ok({ ...source, title: '', content: text, hidden: [] });
    }
    const { title, content, author, published, hidden } = readHtml(text, { url: source.url, format });
    return ok({ ...source, title, content, author, published, hidden });
  }

  return {
    async read(request) {
      const timeoutMs = request.timeoutMs ?? limits.timeoutMs;
      const page = await withDeadline(timeoutMs, [request.signal], (signal) => read({ ...request, signal })).catch(
        unexpected,
      );
      if (page.ok || page.error.type !== 'timeout' || request.signal.aborted) return page;
      return fail('timeout', `The page did not load within ${timeoutMs} ms. Try again, or with a larger timeout_ms.`);
    },
    async close() {},
  };
}
