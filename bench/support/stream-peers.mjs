// `model TOKENS PER_SECOND`: an OpenAI-style endpoint. `relay URL`: the least that can pass its tokens on as SSE.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const [role, first = '', second = ''] = process.argv.slice(2);
const SSE = { 'content-type': 'text/event-stream' };

/** @param {object} choice */
const chunk = (choice) =>
  `data: ${JSON.stringify({ id: 'bench', object: 'chat.completion.chunk', created: 1, model: 'bench', choices: [{ index: 0, ...choice }] })}\n\n`;

/** @type {import('node:http').RequestListener} */
const model = async (request, response) => {
  await text(request);
  response.writeHead(200, SSE);
  let sent = 0;
  const send = () => {
    response.write(chunk({ delta: { content: 'tok§ ' }, finish_reason: null }));
    if (++sent < Number(first)) return;
    clearInterval(timer);
    response.end(`${chunk({ delta: {}, finish_reason: 'stop' })}data: [DONE]\n\n`);
  };
  const timer = setInterval(send, 1000 / Number(second));
  send();
};

/** @type {import('node:http').RequestListener} */
const relay = async (request, response) => {
  const upstream = await fetch(`${first}/v1/chat/completions`, { method: 'POST', body: await text(request) });
  response.writeHead(200, SSE);
  const decoder = new TextDecoder();
  let held = '';
  for await (const bytes of upstream.body ?? []) {
    const events = (held + decoder.decode(bytes, { stream: true })).split('\n\n');
    held = events.pop() ?? '';
    for (const event of events) {
      const delta = event.startsWith('data: {') && JSON.parse(event.slice(6)).choices[0].delta.content;
      if (delta) response.write(`data: ${JSON.stringify({ type: 'text-delta', id: '0', delta })}\n\n`);
    }
  }
  response.end('data: [DONE]\n\n');
};

const server = createServer(role === 'model' ? model : relay).listen(0, '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`);
});
