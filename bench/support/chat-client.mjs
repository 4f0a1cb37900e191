import { request } from 'node:http';

/**
 * Posts a message and reads the reply to its end. Each of the model's tokens holds one "§".
 * @param {string} url
 * @param {string} token
 * @param {object} [body]
 * @returns {Promise<{ firstTokenMs: number, tokens: number, conversationId: string | undefined }>}
 */
export function readReply(url, token, body = { message: 'Tell me about otters.' }) {
  const started = performance.now();
  const reply = { firstTokenMs: Number.NaN, tokens: 0, conversationId: /** @type {string | undefined} */ (undefined) };
  return new Promise((resolve) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    request(url, { method: 'POST', headers }, (response) => {
      reply.conversationId = response.headers['x-conversation-id']?.toString();
      response.setEncoding('utf8').on('close', () => resolve(reply));
      response.on('data', (/** @type {string} */ text) => {
        const count = text.split('§').length - 1;
        if (count > 0 && reply.tokens === 0) reply.firstTokenMs = performance.now() - started;
        reply.tokens += count;
      });
    })
      .on('error', () => resolve(reply))
      .end(JSON.stringify(body));
  });
}
