import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { createServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import tls from 'node:tls';
import { onTestFinished, vi } from 'vitest';
import { startLocalServer } from './local-server.ts';
import { tempFolder } from './temp-folder.ts';

export const COOKIE_VALUE = 'k7Qw2zX9pLm4';

export const WEAK_HEADERS = {
  server: 'Apache/2.2.8 (Ubuntu)',
  'x-powered-by': 'PHP/5.2.4',
  'x-xss-protection': '1; mode=block',
  'set-cookie': [`PHPSESSID=${COOKIE_VALUE}; Path=/`],
};

export const SOUND_HEADERS = {
  'strict-transport-security': 'max-age=31536000; includeSubDomains',
  'content-security-policy': "default-src 'none'; script-src 'self'; base-uri 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'permissions-policy': 'camera=(), geolocation=(self "https://maps.example")',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'set-cookie': [`session=${COOKIE_VALUE}; Secure; HttpOnly; SameSite=Lax`],
};

/** It also lets every origin read it, with credentials. */
export const weakSite: RequestListener = ({ headers: { origin } }, response) => {
  const cors = origin && { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' };
  response.writeHead(200, { ...WEAK_HEADERS, ...cors }).end('<h1>Shop</h1>');
};

export const soundSite: RequestListener = (_, response) => response.writeHead(200, SOUND_HEADERS).end('<h1>Shop</h1>');

/** A site over plain HTTP that counts its requests, closed when the test ends. */
export async function startSite(listener: RequestListener = weakSite) {
  const requests = vi.fn(listener);
  const site = await startLocalServer(requests);
  onTestFinished(() => site.close());
  return { ...site, port: Number(new URL(site.url).port), requests };
}

/** A certificate that lasts 90 days, made with openssl. Without an `issuer` it is self-signed. */
export function makeCertificate({ name = 'IP:127.0.0.1', subject = 'Test site', key = '', issuer = '' } = {}) {
  const path = join(tempFolder(), 'both.pem');
  const kind = key ? [key] : ['ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1'];
  const request = ['req', '-x509', '-nodes', '-days', '90', '-newkey', ...kind, '-subj', `/CN=${subject}`];
  const signer = issuer ? ['-CA', issuer, '-CAkey', issuer] : [];
  const files = ['-keyout', path, '-out', path];
  execFileSync('openssl', [...request, '-addext', `subjectAltName=${name}`, ...signer, ...files], { stdio: 'ignore' });
  const pem = readFileSync(path, 'utf8');
  return { path, key: pem, cert: pem };
}

/** A certificate from an authority that this process trusts until the test ends. */
export function makeTrustedCertificate(name?: string) {
  const authority = makeCertificate({ subject: 'Test authority' });
  const create = tls.createSecureContext;
  const spy = vi
    .spyOn(tls, 'createSecureContext')
    .mockImplementation((options) => create({ ...options, ca: authority.cert }));
  onTestFinished(() => spy.mockRestore());
  return makeCertificate({ name, issuer: authority.path });
}

export async function startTlsSite(options: ServerOptions, listener: RequestListener = soundSite) {
  const server = createServer(options, listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const { port } = server.address() as AddressInfo;
  return { url: `https://127.0.0.1:${port}`, host: `127.0.0.1:${port}`, port };
}
