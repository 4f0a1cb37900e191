import type { Context, MiddlewareHandler } from 'hono';
import type { App } from '../app.ts';
import { fail, ok } from '../base/failure.ts';
import { type Env, refuse } from './context.ts';

/** For a signed-in user's own data: neither a guest nor an agent's token gets in. */
export const membersOnly: MiddlewareHandler<Env> = async (c, next) => {
  const { tier, toolsOnly } = c.var.caller;
  if (tier === 'guest') return refuse(c, fail('authentication', 'Sign in to use this.'));
  return toolsOnly ? refuse(c, fail('authorization', 'A tools-only token cannot do this. Ask the user.')) : next();
};

/** Sends a change that the person made themselves through the gate. Their click is the approval. */
export async function actAsPerson({ gate }: App, c: Context<Env>, tool: string, args: unknown): Promise<Response> {
  const { caller, requestId } = c.var;
  const result = await gate.call(tool, args, { caller, requestId, approve: async () => ok(undefined) });
  return result.ok ? c.json(result.value as object) : refuse(c, result);
}
