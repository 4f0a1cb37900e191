import type { MiddlewareHandler } from 'hono';
import { type Failed, fail } from '../base/failure.ts';
import type { Limits } from '../gate/limits.ts';
import { type Env, refuse } from './context.ts';

const MAX_BODY_BYTES_IN_FLIGHT = 96 << 20;

function overloaded(): Failed {
  return fail('internal', 'Postern is at its capacity. Try again in a few seconds.', {
    status: 503,
    retryAfterMs: 5000,
  });
}

/** Refuses at once, before anything is read, while too many requests are being answered. */
export function limitRequests({ maxRequests }: Limits): MiddlewareHandler<Env> {
  let open = 0;
  return async (c, next) => {
    if (open >= maxRequests) return refuse(c, overloaded());
    open++;
    return next().finally(() => open--);
  };
}

/** Bounds the memory that bodies take together. One of unknown length counts as the largest that its route allows. */
export function limitBodies(): (maxBytes: number) => MiddlewareHandler<Env> {
  let inFlight = 0;
  return (maxBytes) => async (c, next) => {
    const declared = c.req.header('transfer-encoding') ? maxBytes : Number(c.req.header('content-length') ?? 0);
    const size = Math.min(declared, maxBytes);
    if (inFlight + size > MAX_BODY_BYTES_IN_FLIGHT && size > 65_536) return refuse(c, overloaded());
    inFlight += size;
    return next().finally(() => {
      inFlight -= size;
    });
  };
}

/** For the routes that answer with a stream. A place is held until the connection closes. */
export function limitStreams({ maxStreams, streamsPerUser }: Limits): MiddlewareHandler<Env> {
  const byCaller = new Map<string, number>();
  let open = 0;
  return async (c, next) => {
    const { id, tier, quotaKey = id } = c.var.caller;
    const own = byCaller.get(quotaKey) ?? 0;
    if (open >= maxStreams) return refuse(c, overloaded());
    if (own >= streamsPerUser && tier !== 'owner') {
      return refuse(
        c,
        fail('rate_limit', `You may have ${streamsPerUser} replies open at once. Close one.`, { retryAfterMs: 5000 }),
      );
    }
    if (c.env.outgoing.closed) return next();
    open++;
    byCaller.set(quotaKey, own + 1);
    c.env.outgoing.once('close', () => {
      open--;
      const left = (byCaller.get(quotaKey) ?? 1) - 1;
      if (left > 0) byCaller.set(quotaKey, left);
      else byCaller.delete(quotaKey);
    });
    return next();
  };
}
