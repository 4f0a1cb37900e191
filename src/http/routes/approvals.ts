import { Hono } from 'hono';
import { z } from 'zod';
import type { App } from '../../app.ts';
import { fail } from '../../base/failure.ts';
import { notToolsOnly } from '../authenticate.ts';
import { type Env, readBody, refuse } from '../context.ts';

const answerBody = z.strictObject({ approve: z.boolean(), remember: z.enum(['conversation', 'always']).optional() });

export function approvalRoutes({ approvals, agent }: App): Hono<Env> {
  return new Hono<Env>()
    .use(notToolsOnly)
    .get('/', async (c) => c.json({ items: await approvals.pending(c.var.caller.id) }))
    .post('/:id', async (c) => {
      const { caller, requestId } = c.var;
      const body = await readBody(c, answerBody);
      if (!body.ok) return refuse(c, body);
      const answered = await approvals.answer(caller.id, c.req.param('id'), body.value);
      if (!answered.ok) return refuse(c, answered);
      if (body.value.approve) await agent.resume({ caller, requestId, approval: answered.value });
      return c.json({ id: answered.value.id, approved: body.value.approve });
    });
}

export function grantRoutes({ grants }: App): Hono<Env> {
  return new Hono<Env>()
    .use(notToolsOnly)
    .get('/', async (c) => c.json({ items: await grants.list(c.var.caller.id) }))
    .delete('/:id', async (c) =>
      (await grants.revoke(c.var.caller.id, c.req.param('id')))
        ? c.body(null, 204)
        : refuse(c, fail('validation', 'You have no grant with that id.', { status: 404 })),
    );
}
