import type { IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startLocalServer } from './local-server.ts';

/** A PNG of one pixel. */
export const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

export interface MockAnswer {
  status?: number;
  headers?: Record<string, string>;
  json?: unknown;
  /** Sent as an event stream. A string is sent as it is. */
  events?: unknown[];
  bytes?: Buffer | string;
}

export interface MockRequest {
  url: string;
  headers: IncomingHttpHeaders;
  body: ReturnType<typeof JSON.parse>;
}

/** A provider on loopback that gives these answers in turn and then repeats the last. Call it inside a test. */
export async function startProvider(...answers: (MockAnswer | ((request: MockRequest) => MockAnswer))[]) {
  const requests: MockRequest[] = [];
  const server = await startLocalServer(async (incoming, response) => {
    const request = {
      url: incoming.url ?? '',
      headers: incoming.headers,
      body: JSON.parse((await text(incoming)) || 'null'),
    };
    const next = answers[Math.min(requests.push(request), answers.length) - 1] ?? {};
    const { status = 200, headers, json, events, bytes } = typeof next === 'function' ? next(request) : next;
    const stream = events?.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
    response.writeHead(status, { 'content-type': events ? 'text/event-stream' : 'application/json', ...headers });
    response.end(stream?.join('') ?? bytes ?? JSON.stringify(json));
  });
  onTestFinished(() => server.close());
  return { ...server, requests };
}

/** An OpenAI-style reply made of these deltas. */
export function openAiReply(...deltas: object[]): MockAnswer {
  const finish = { choices: [{ delta: {}, finish_reason: 'stop' }] };
  return { events: [...deltas.map((delta) => ({ choices: [{ delta }] })), finish, '[DONE]'] };
}

/** An Anthropic reply. Each block is its start and then its deltas. */
export function anthropicReply(...blocks: object[][]): MockAnswer {
  return {
    events: [
      { type: 'message_start', message: { id: 'msg', usage: { input_tokens: 7 } } },
      ...blocks.flatMap(([start, ...deltas], index) => [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 3 } },
      { type: 'message_stop' },
    ],
  };
}

export function geminiReply(...parts: object[]): MockAnswer {
  return { events: [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }] };
}
