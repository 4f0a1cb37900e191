import { Hono } from 'hono';
import type { App } from '../../app.ts';
import { inputSchemaOf } from '../../gate/json-schema.ts';
import { type Env, readJson, refuse } from '../context.ts';

export function toolRoutes({ gate, approver }: App): Hono<Env> {
  return new Hono<Env>()
    .get('/', (c) => {
      const items = gate.toolsFor(c.var.caller).map((tool) => {
        const { name, description, effects } = tool;
        return { name, description, effects, inputSchema: inputSchemaOf(tool) };
      });
      return c.json({ items });
    })
    .post('/:name', async (c) => {
      const { caller, requestId } = c.var;
      const result = await gate.call(c.req.param('name'), await readJson(c), {
        caller,
        requestId,
        signal: c.req.raw.signal,
        approve: approver({ wait: false }),
      });
      if (!result.ok) return refuse(c, result);
      return c.body(JSON.stringify(result.value), 200, { 'Content-Type': 'application/json' });
    });
}
