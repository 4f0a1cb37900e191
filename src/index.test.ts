import { expect, it } from 'vitest';
import { z } from 'zod';
import { type AuditEntry, createGate, defineTool } from './index.ts';

const greet = { name: 'greet', description: 'Greets', input: z.object({ name: z.string() }), run: () => 'Hello' };

it("puts the gate around a programmer's own tools", async () => {
  const records: AuditEntry[] = [];
  const gate = createGate({
    tools: [
      defineTool({ ...greet, effects: [], run: ({ name }) => ({ text: `Hello, ${name}` }) }),
      defineTool({ ...greet, name: 'wipe' }),
    ],
    rules: [{ tool: 'wipe', decision: 'deny' }],
    audit: (entry) => void records.push(entry),
  });
  expect(await gate.call('greet', { name: 'Ada' })).toMatchObject({ ok: true, value: { text: 'Hello, Ada' } });
  expect(await gate.call('wipe', { name: 'x' })).toMatchObject({ ok: false, error: { type: 'authorization' } });
  expect(records.map(({ decision }) => decision)).toEqual(['allow', 'deny']);
});

it('takes a tool that declares no effects as the worst', () => {
  expect(defineTool(greet).effects).toEqual(['reads', 'reachesOutside', 'changes', 'destroys']);
});

it('names what is wrong with a definition', () => {
  expect(() => defineTool({ ...greet, name: 'two words' })).toThrow(/name is 1 to 128/);
  expect(() => defineTool({ ...greet, input: {} as never })).toThrow(/Zod 4 object/);
  expect(() => defineTool({ ...greet, run: undefined as never })).toThrow(/"run"/);
  expect(() => defineTool({ ...greet, effects: ['writes'] as never })).toThrow(/"effects"/);
  expect(() => createGate({ tools: [defineTool(greet), defineTool(greet)] })).toThrow(/Two tools/);
  expect(() => createGate({ tools: [], rules: [{ tool: 'a', decision: 'maybe' as never }] })).toThrow(
    /rules.0.decision/,
  );
});
