import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** A TCP server on loopback that counts its visitors, closed when the test ends. */
export async function startTcpServer(serve: (socket: Socket) => void) {
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    serve(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const { port } = server.address() as AddressInfo;
  return { port, host: `127.0.0.1:${port}`, visits: () => sockets.length };
}

const counted = (text: string): Buffer => Buffer.concat([Buffer.of(Buffer.byteLength(text)), Buffer.from(text)]);
const wireName = (name: string): Buffer => Buffer.concat([...name.split('.'), ''].map(counted));

const TYPES: Record<number, [name: string, encode: (value: string) => Buffer]> = {
  1: ['A', (value) => Buffer.from(value.split('.').map(Number))],
  6: ['SOA', (value) => Buffer.concat([wireName(value), wireName(value), Buffer.alloc(20)])],
  12: ['PTR', wireName],
  15: ['MX', (value) => Buffer.concat([Buffer.of(0, 10), wireName(value)])],
  16: ['TXT', (value) => Buffer.concat(value.split('|').map(counted))],
  257: ['CAA', (value) => Buffer.concat([Buffer.of(0), counted('issue'), Buffer.from(value)])],
};

/** Values by name and type. `|` splits a TXT value into pieces. */
export type Zone = Record<string, Record<string, string[]> | 'SERVFAIL'>;

/** A DNS server on loopback, closed when the test ends. `asked` collects the names. */
export async function startDnsServer(zone: Zone) {
  const asked: string[] = [];
  const server = createSocket('udp4', (query, from) => {
    const labels: string[] = [];
    let at = 12;
    for (let size = query.readUInt8(at++); size > 0; size = query.readUInt8(at++)) {
      labels.push(query.toString('latin1', at, at + size));
      at += size;
    }
    asked.push(labels.join('.'));
    const entry = zone[labels.join('.')];
    const [type = '', encode = counted] = TYPES[query.readUInt16BE(at)] ?? [];
    const values = typeof entry === 'object' ? (entry[type] ?? []) : [];
    const status = entry === undefined ? 3 : entry === 'SERVFAIL' ? 2 : 0;
    const header = Buffer.of(0x81, 0x80 + status, 0, 1, 0, values.length, 0, 0, 0, 0);
    const records = values
      .map(encode)
      .flatMap((data) => [
        Buffer.of(0xc0, 12),
        query.subarray(at, at + 4),
        Buffer.of(0, 0, 0, 60, 0, data.length),
        data,
      ]);
    server.send([query.subarray(0, 2), header, query.subarray(12, at + 4), ...records], from.port, from.address);
  });
  await once(server.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address();
  return { port, host: `127.0.0.1:${port}`, asked };
}
