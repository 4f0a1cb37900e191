import { exportJWK, generateKeyPair, type JWTPayload, SignJWT } from 'jose';
import { onTestFinished } from 'vitest';
import { startLocalServer } from './local-server.ts';

/** An OIDC issuer on loopback, whose tokens are for the audience `postern` and last ten minutes. */
export async function startTestIssuer() {
  let keys = await generateKeyPair('ES256');
  const state = { kid: 1, down: false, requests: 0 };
  const server = await startLocalServer(async (request, response) => {
    state.requests++;
    const discovery = { issuer: server.url, jwks_uri: `${server.url}/keys` };
    const keySet = { keys: [{ ...(await exportJWK(keys.publicKey)), kid: `${state.kid}` }] };
    response.writeHead(state.down ? 500 : 200);
    response.end(state.down ? 'down' : JSON.stringify(request.url === '/keys' ? keySet : discovery));
  });
  onTestFinished(() => server.close());

  return {
    url: server.url,
    state,
    sign: (claims: JWTPayload = {}) =>
      new SignJWT({ iss: server.url, aud: 'postern', sub: 'one', exp: Math.floor(Date.now() / 1000) + 600, ...claims })
        .setProtectedHeader({ alg: 'ES256', kid: `${state.kid}` })
        .sign(keys.privateKey),
    async rotate() {
      keys = await generateKeyPair('ES256');
      state.kid++;
    },
  };
}
