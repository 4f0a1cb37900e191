import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { testTool } from '../../test/support/test-gate.ts';
import { textArgument, validateArguments } from './arguments.ts';

const tool = testTool({
  input: z
    .object({
      items: z.array(z.unknown()),
      options: z.object({ depth: z.number() }),
      query: z.string(),
      name: textArgument(10),
    })
    .partial(),
});

describe('validateArguments', () => {
  it.each([
    ['{"__proto__":{}}', '"__proto__" is not allowed'],
    ['{"items":[{"__proto__":{}}]}', '"__proto__" is not allowed'],
    ['{"items":[[{"a":{"constructor":1}}]]}', '"constructor" is not allowed'],
    ['{"items":[{"prototype":1}]}', '"prototype" is not allowed'],
    ['{"extra":1}', 'no argument "extra"'],
    ['{"options":{"depth":1,"extra":1}}', 'no argument "options.extra"'],
    ['{"options":{"depth":"1"}}', 'options.depth'],
    ['{"query":" \\n\\u200b"}', 'query: must not be blank'],
    ['{"name":"\\u00a0"}', 'name: must not be blank'],
    ['[]', 'one JSON object'],
    ['null', 'one JSON object'],
    ['"text"', 'one JSON object'],
    [`{"items":${'['.repeat(40)}${']'.repeat(40)}}`, 'nested'],
  ])('refuses %s', (json, reason) => {
    expect(validateArguments(tool, JSON.parse(json))).toMatchObject({
      error: { type: 'validation', status: 400, message: expect.stringContaining(reason) },
    });
  });

  it('refuses values that are not JSON, and a cycle', () => {
    const cycle: unknown[] = [];
    cycle.push(cycle);
    for (const item of [new Date(), () => {}, cycle]) expect(validateArguments(tool, { items: [item] }).ok).toBe(false);
  });

  it("returns a deeply frozen copy and leaves the caller's object alone", () => {
    const given = { items: [{ inner: [1] }], options: { depth: 2 } };
    const args = (validateArguments(tool, given) as { value: unknown }).value as typeof given;
    expect(args).toEqual(given);
    for (const part of [args, args.items, args.items[0], args.items[0]?.inner, args.options]) {
      expect(Object.isFrozen(part)).toBe(true);
    }
    expect(Object.isFrozen(given.items[0])).toBe(false);
  });
});
