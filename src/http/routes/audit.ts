import { Hono } from 'hono';
import type { App } from '../../app.ts';
import { verifyChain } from '../../audit/chain.ts';
import { notToolsOnly, ownerOnly } from '../authenticate.ts';
import type { Env } from '../context.ts';
import { download, jsonLines } from '../download.ts';

export function auditRoutes({ audit }: App): Hono<Env> {
  return new Hono<Env>()
    .use(notToolsOnly)
    .get('/', async (c) => {
      const { id, tier } = c.var.caller;
      const { tool, decision, before } = c.req.query();
      const callerId = tier === 'owner' ? undefined : id;
      return c.json(await audit.list({ callerId, tool, decision, before: Number.parseInt(before ?? '', 10) }));
    })
    .get('/verify', ownerOnly, async (c) => c.json(await verifyChain(audit.rows())))
    .get('/export', ownerOnly, (c) => download(c, 'postern-audit.jsonl', 'application/jsonl', jsonLines(audit.rows())));
}
