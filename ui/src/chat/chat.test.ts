import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { createChat } from './chat.ts';
import { textOf } from './message.ts';

const begun = [
  { type: 'start', messageId: 'm' },
  { type: 'text-start', id: 't' },
  { type: 'text-delta', id: 't', delta: 'Half' },
];
const rest = [
  { type: 'text-delta', id: 't', delta: ' and half' },
  { type: 'finish', messageMetadata: { status: 'done' } },
];
const question = { id: 'q', role: 'user', parts: [{ type: 'text', text: 'Hi' }] };
const stream = (chunks) =>
  new Response(chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join(''), {
    headers: { 'x-conversation-id': 'c1' },
  });

/** Answers each request with the next response, and as a dead server after the last. */
function serve(...responses: Response[]) {
  const fetch = vi.fn(async () => responses.shift() ?? Promise.reject(new TypeError('offline')));
  vi.stubGlobal('fetch', fetch);
  return fetch;
}

async function sendAndSettle() {
  const chat = createChat(undefined, () => {});
  const accepted = await chat.send('Hi');
  await vi.advanceTimersByTimeAsync(120_000);
  const { messages, phase, problem } = chat.state.get();
  return { accepted, phase, problem, texts: messages.map(textOf) };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

it('picks a broken stream up again without doubling its text', async () => {
  serve(
    stream(begun),
    Response.json({ title: 'Hi', running: true, messages: [question] }),
    stream([...begun, ...rest]),
  );
  expect(await sendAndSettle()).toMatchObject({ phase: 'idle', texts: ['Hi', 'Half and half'] });
});

it('keeps the text so far and says so when the server stays away', async () => {
  serve(stream(begun));
  expect(await sendAndSettle()).toMatchObject({
    phase: 'unavailable',
    problem: expect.stringContaining('connection'),
    texts: ['Hi', 'Half'],
  });
});

it('takes a refused message back and shows the reason', async () => {
  serve(Response.json({ error: { message: 'No quota left.' } }, { status: 429 }));
  expect(await sendAndSettle()).toEqual({ accepted: false, phase: 'idle', problem: 'No quota left.', texts: [] });
});

it('loads again when the reply ends between the two requests', async () => {
  const reply = { id: 'm', role: 'assistant', parts: [{ type: 'text', text: 'All' }] };
  serve(
    Response.json({ title: 'Hi', running: true, messages: [question] }),
    new Response(null, { status: 204 }),
    Response.json({ title: 'Hi', running: false, messages: [question, reply] }),
  );
  const chat = createChat('c1', () => {});
  await Promise.all([chat.load(), vi.advanceTimersByTimeAsync(5000)]);
  expect(chat.state.get()).toMatchObject({ phase: 'idle', messages: [question, reply] });
});

it('stops a new conversation that has no id yet', async () => {
  const fetch = serve(stream(begun), new Response(null, { status: 204 }));
  const chat = createChat(undefined, () => {});
  await Promise.all([chat.send('Hi'), chat.stop()]);
  chat.close();
  expect(fetch.mock.calls.map(([path]) => path)).toEqual(['/chat', '/api/conversations/c1/stop']);
});
