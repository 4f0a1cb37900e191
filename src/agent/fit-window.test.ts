import { expect, it } from 'vitest';
import { type Message, toolPartsOf } from '../conversations/message.ts';
import { fitWindow } from './fit-window.ts';

function exchange(n: number, content: string): Message[] {
  const result = { output: { url: `page-${n}`, content }, source: 'web' as const, removed: [] };
  const call = { type: 'tool' as const, callId: `c${n}`, name: 'fetch', input: {}, startedAt: 0, result };
  return [
    { id: `u${n}`, role: 'user', text: `Question ${n}` },
    { id: `a${n}`, role: 'assistant', status: 'done', steps: [[call], [{ type: 'text', text: `Answer ${n}` }]] },
  ];
}

const outputs = (messages: readonly Message[]) =>
  toolPartsOf(messages).map(({ result }) => JSON.stringify(result?.output));
const history = [1, 2, 3, 4].flatMap((n) => exchange(n, 'word '.repeat(1000)));

it('leaves a history that fits as it is', () => {
  expect(fitWindow(history, 30_000)).toBe(history);
});

it('cuts old results before it drops any words, and keeps their labels', () => {
  const fitted = fitWindow(history, 9000);
  expect(fitted.map(({ id }) => id)).toEqual(history.map(({ id }) => id));
  expect(outputs(fitted)).toEqual([
    expect.any(String),
    expect.any(String),
    expect.stringContaining('was cut'),
    outputs(history)[3],
  ]);
  expect(outputs(fitted)[0]).toContain('left out');
  expect(outputs(fitted).join('').length).toBeLessThan(9000);
  expect(toolPartsOf(fitted).map(({ result }) => result?.source)).toEqual(Array(4).fill('web'));
  expect(outputs(history)[0]).not.toContain('left out');
});

it('drops whole exchanges, oldest first, and cuts the current result last', () => {
  const fitted = fitWindow(history, 1800);
  expect(fitted[0]?.role).toBe('user');
  expect(fitted.length).toBeLessThan(history.length);
  expect(outputs(fitted).at(-1)).toMatch(/"url":"page-4".*was cut/);
});

it('counts bytes, as other scripts need more tokens', () => {
  expect(Buffer.byteLength(outputs(fitWindow(exchange(1, '語'.repeat(3000)), 4000)).join())).toBeLessThan(4000);
});
