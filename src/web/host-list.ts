import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { fail, ok, type Result } from '../base/failure.ts';

/** A host in its one normal spelling (see `normalizeHost`). Without a port, every port is meant. */
export interface HostEntry {
  host: string;
  port?: number;
  /** Makes the entry a network: every address that shares this many leading bits with `host`. */
  prefix?: number;
}

export type HostList = readonly HostEntry[];

const ENTRY = /^(\[[^\]]+\]|[^\s:/\\?#@*[\]]+)(?::(\d{1,5}))?$/;
const MAPPED_IPV4 = /^::ffff:([0-9a-f]{1,4}):([0-9a-f]{1,4})$/;

/**
 * The one spelling of a host name or address: lower case, Punycode, no brackets, no final dot, and IPv4 as
 * four decimal numbers, also where it was written as one number, in octal or mapped into IPv6.
 */
export function normalizeHost(host: string): string | undefined {
  const bracketed = host.includes(':') && !host.startsWith('[') ? `[${host}]` : host;
  const name = URL.parse(`http://${bracketed}`)?.hostname.replace(/^\[|\]$|\.$/g, '');
  if (!name) return undefined;
  const halves = MAPPED_IPV4.exec(name)?.slice(1);
  if (halves === undefined) return name;
  return halves
    .map((half) => Number.parseInt(half, 16))
    .flatMap((half) => [half >> 8, half & 0xff])
    .join('.');
}

/** Reads one `host[:port]`. */
export function parseHostEntry(text: string): HostEntry | undefined {
  const [, name, digits] = ENTRY.exec(text) ?? [];
  const host = name === undefined ? undefined : normalizeHost(name);
  if (host === undefined) return undefined;
  if (digits === undefined) return { host };
  const port = Number(digits);
  return port >= 1 && port <= 65_535 ? { host, port } : undefined;
}

/** Reads `host[:port],…`, with IPv6 addresses in brackets. */
export function parseHostList(text: string): Result<HostList> {
  const list: HostEntry[] = [];
  for (const item of text.split(',').map((piece) => piece.trim())) {
    if (item === '') continue;
    const entry = parseHostEntry(item);
    if (entry === undefined) {
      return fail(
        'validation',
        `${JSON.stringify(item)} is not a host or host:port. Write it like wiki.internal, 10.0.0.5:8080 or [::1]:3000.`,
      );
    }
    list.push(entry);
  }
  return ok(list);
}

/** Whether the entry stands for this host, which must be normalized, at some port. */
export function coversHost({ host: listed, prefix }: HostEntry, host: string): boolean {
  if (prefix === undefined) return listed === host;
  return isIP(host) === isIP(listed) && ipaddr.parse(host).match(ipaddr.parse(listed), prefix);
}

/** Whether the list names this host, which must be normalized, at this port. */
export function listsHost(list: HostList, host: string, port: number): boolean {
  return list.some((entry) => coversHost(entry, host) && (entry.port ?? port) === port);
}
