import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { createEventLog } from './turn-events.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

it('passes the first delta and other events on at once, and gathers later deltas for a moment', async () => {
  const log = createEventLog();
  const batches: string[][] = [];
  const following = (async () => {
    for await (const batch of log.follow())
      batches.push(batch.map((event) => ('delta' in event ? event.delta : event.type)));
  })();
  async function say(delta: string, thenMs: number) {
    log.push({ type: 'text-delta', kind: 'text', id: '0', delta });
    await vi.advanceTimersByTimeAsync(thenMs);
  }

  await say('a', 0);
  await say('b', 30);
  expect(batches).toEqual([['a']]);
  await say('c', 20);
  await say('d', 0);
  log.push({ type: 'end', reply: { id: '', role: 'assistant', steps: [], status: 'done' } });
  await following;
  expect(batches).toEqual([['a'], ['b', 'c'], ['d', 'end']]);
  expect(vi.getTimerCount()).toBe(0);
});
