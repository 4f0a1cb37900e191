import { readUIMessageStream } from 'ai';
import { expect, it } from 'vitest';
import { applyChunk } from './message.ts';

const chunks = [
  { type: 'start', messageId: 'm1' },
  { type: 'reasoning-start', id: 'r' },
  { type: 'text-start', id: 't' },
  { type: 'reasoning-delta', id: 'r', delta: 'Let me ' },
  { type: 'text-delta', id: 't', delta: 'Reading.' },
  { type: 'reasoning-delta', id: 'r', delta: 'look.' },
  { type: 'reasoning-end', id: 'r' },
  { type: 'text-end', id: 't' },
  { type: 'tool-input-available', toolCallId: 'a', toolName: 'fetch', input: { url: 'x' } },
  { type: 'data-call', id: 'a', data: { startedAt: 1 } },
  { type: 'tool-input-available', toolCallId: 'b', toolName: 'fetch', input: { url: 'y' } },
  { type: 'data-call', id: 'b', data: { startedAt: 2 } },
  { type: 'tool-output-error', toolCallId: 'b', errorText: 'no' },
  { type: 'tool-output-available', toolCallId: 'a', output: { content: 'page' } },
  { type: 'data-call', id: 'a', data: { startedAt: 1, durationMs: 5 } },
  { type: 'text-start', id: 'u' },
  { type: 'text-delta', id: 'u', delta: 'Done.' },
  { type: 'text-end', id: 'u' },
  { type: 'finish', messageMetadata: { status: 'done' } },
];
const build = (some) => some.reduce(applyChunk, { id: '', role: 'assistant', parts: [] });

it('builds the message that the AI SDK builds from the same stream', async () => {
  const ours = build(structuredClone(chunks));
  let theirs: unknown;
  for await (const message of readUIMessageStream({ stream: ReadableStream.from(chunks) })) theirs = message;
  expect(ours.parts).toHaveLength(7);
  expect(theirs).toMatchObject(ours);
});

it('leaves the parts that a chunk does not touch as they are', () => {
  const before = build(chunks.slice(0, -2));
  const after = applyChunk(before, { type: 'text-delta', id: 'u', delta: ' More.' });
  expect(after.parts.filter((part) => !before.parts.includes(part))).toEqual([{ type: 'text', text: 'Done. More.' }]);
});

it('keeps only the latest progress of a call', () => {
  const updates = [1, 2].map((progress) => ({ type: 'data-progress', data: { callId: 'a', update: { progress } } }));
  const { parts } = build([...chunks.slice(0, 10), ...updates]);
  expect(parts.slice(2)).toMatchObject([{ toolCallId: 'a', progress: { progress: 2 } }, { type: 'data-call' }]);
});
