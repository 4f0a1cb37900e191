import { expect, it } from 'vitest';
import { withoutStarts } from './without-starts.ts';

const record = (url: string, outcome: 'started' | 'ok') =>
  ({ requestId: 'r', tool: 'fetch', args: { url }, decision: 'allow', outcome }) as const;

it('keeps the start of each call that has not ended, and no other', () => {
  const [running, ended] = [record('a', 'started'), record('a', 'ok')];
  const other = record('b', 'started');
  expect(withoutStarts([running, ended, other, running, running])).toEqual([running, ended, other, running]);
});
