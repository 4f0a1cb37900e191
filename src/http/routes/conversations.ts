import { Hono } from 'hono';
import { z } from 'zod';
import type { App } from '../../app.ts';
import { fail } from '../../base/failure.ts';
import { MAX_TITLE, noSuchConversation } from '../../conversations/conversations.ts';
import { toolPartsOf } from '../../conversations/message.ts';
import { textArgument } from '../../gate/arguments.ts';
import { describeFinding } from '../../sanitize/index.ts';
import type { ConversationDetail, ConversationList, RemovedList } from '../api-types.ts';
import { notToolsOnly } from '../authenticate.ts';
import { type Env, readBody, refuse } from '../context.ts';
import { toUiMessage } from '../ui-messages.ts';
import { streamTurn } from '../ui-stream.ts';

const renameBody = z.strictObject({ title: textArgument(MAX_TITLE) });

export function conversationRoutes({ agent, conversations }: App): Hono<Env> {
  return new Hono<Env>()
    .get('/', async (c) => {
      const page = await conversations(c.var.caller).list(c.req.query('before'));
      return c.json(page satisfies ConversationList);
    })
    .use('/:id/*', async (c, next) =>
      (await conversations(c.var.caller).has(c.req.param('id'))) ? next() : refuse(c, noSuchConversation()),
    )
    .get('/:id', async (c) => {
      const conversation = await agent.read(c.var.caller, c.req.param('id'));
      if (!conversation) return refuse(c, noSuchConversation());
      return c.json({ ...conversation, messages: conversation.messages.map(toUiMessage) } satisfies ConversationDetail);
    })
    .patch('/:id', async (c) => {
      const body = await readBody(c, renameBody);
      if (!body.ok) return refuse(c, body);
      await conversations(c.var.caller).rename(c.req.param('id'), body.value.title);
      return c.body(null, 204);
    })
    .delete('/:id', async (c) => {
      await agent.running(c.var.caller, c.req.param('id'))?.stop();
      await conversations(c.var.caller).delete(c.req.param('id'));
      return c.body(null, 204);
    })
    .get('/:id/stream', (c) => {
      const turn = agent.running(c.var.caller, c.req.param('id'));
      return turn ? streamTurn(c, turn) : c.body(null, 204);
    })
    .post('/:id/stop', async (c) => {
      await agent.running(c.var.caller, c.req.param('id'))?.stop();
      return c.body(null, 204);
    })
    .get('/:id/calls/:callId/removed', notToolsOnly, async (c) => {
      const { caller } = c.var;
      const conversation = await conversations(caller).get(c.req.param('id'));
      const part = toolPartsOf(conversation?.messages ?? []).find(({ callId }) => callId === c.req.param('callId'));
      if (!part) return refuse(c, fail('validation', 'This conversation has no such finished call.', { status: 404 }));
      const items = (part.result?.removed ?? []).map((span) => ({ ...span, reason: describeFinding(span.name) }));
      return c.json({ items } satisfies RemovedList);
    });
}
