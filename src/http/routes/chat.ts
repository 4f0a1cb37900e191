import { Hono } from 'hono';
import { z } from 'zod';
import type { App } from '../../app.ts';
import { type Env, readBody, refuse } from '../context.ts';
import { streamTurn } from '../ui-stream.ts';

const chatBody = z.strictObject({
  message: z.string(),
  conversationId: z.string().max(100).nullish(),
  modeHint: z.unknown().optional(),
});

export function chatRoutes(app: App): Hono<Env> {
  return new Hono<Env>().post('/', async (c) => {
    const body = await readBody(c, chatBody);
    if (!body.ok) return refuse(c, body);
    const { caller, requestId } = c.var;
    const conversationId = body.value.conversationId ?? undefined;
    const turn = await app.agent.send({ ...body.value, conversationId, caller, requestId });
    return turn.ok ? streamTurn(c, turn.value) : refuse(c, turn);
  });
}
