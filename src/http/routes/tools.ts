import { Hono } from 'hono';
import { z } from 'zod';
import type { App } from '../../app.ts';
import { inputSchemaOf } from '../../gate/json-schema.ts';
import { type Env, readJson, refuse } from '../context.ts';
import { about } from '../describe-route.ts';
import { itemsOf } from '../response-schemas.ts';

const toolSchema = z.object({
  name: z.string(),
  description: z.string(),
  effects: z.array(z.string()),
  inputSchema: z.looseObject({}),
});

export function toolRoutes({ gate, approver }: App): Hono<Env> {
  return new Hono<Env>()
    .get('/', about("List the caller's tools", { returns: itemsOf(toolSchema) }), (c) => {
      const items = gate.toolsFor(c.var.caller).map((tool) => {
        const { name, description, effects } = tool;
        return { name, description, effects, inputSchema: inputSchemaOf(tool) };
      });
      return c.json({ items });
    })
    .post(
      '/:name',
      about('Call a tool through the gate', { body: z.looseObject({}), returns: z.unknown() }),
      async (c) => {
        const { caller, requestId } = c.var;
        const result = await gate.call(c.req.param('name'), await readJson(c), {
          caller,
          requestId,
          signal: c.req.raw.signal,
          approve: approver({ wait: false }),
        });
        if (!result.ok) return refuse(c, result);
        return c.body(JSON.stringify(result.value), 200, { 'Content-Type': 'application/json' });
      },
    );
}
