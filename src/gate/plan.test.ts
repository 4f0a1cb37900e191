import { expect, it } from 'vitest';
import { z } from 'zod';
import { outcome, testGate, testTool } from '../../test/support/test-gate.ts';
import { createLedger } from './policy/ledger.ts';

const input = z.object({ url: z.unknown(), callback_url: z.string().optional() });

it('settles only the doubts about a planned host', async () => {
  const ledger = createLedger();
  ledger.addText({ label: 'untrusted', text: 'A page.' });
  const request = testGate({ tools: [testTool({ effects: ['reachesOutside'], input })] }).openRequest({ ledger });
  request.adopt({ steps: [{ tool: 'echo', target: 'mine.example' }] });
  const url = 'https://mine.example/about';
  const call = async (callback_url: string) => outcome(await request.call('echo', { url, callback_url }));
  expect(await call('https://mine.example/done')).toBe('ok');
  expect(await call('https://collector.example/?q=secret')).toBe('authorization');
});

it('gives a result for a failed call whose target is not text', async () => {
  const gate = testGate({ tools: [testTool({ input, run: () => Promise.reject(new Error()) })] });
  expect(outcome(await gate.call('echo', { url: { toString: 1 } }))).toBe('tool_execution');
});
