import { expect, it } from 'vitest';
import { readEvents } from './event-stream.ts';

it.each([1, 2, 7, 1000])('reads events that arrive %i bytes at a time', async (size) => {
  const bytes = Buffer.from(': ping\n\ndata: {"text":"héllo 👋"}\r\n\r\ndata:[1]\n\ndata: [DONE]\n\ndata: {"cut');
  const body = new ReadableStream({
    start(controller) {
      for (let at = 0; at < bytes.length; at += size) controller.enqueue(bytes.subarray(at, at + size));
      controller.close();
    },
  });
  const events = [];
  for await (const batch of readEvents(new Response(body))) events.push(...batch);
  expect(events).toEqual([{ text: 'héllo 👋' }, [1]]);
});
