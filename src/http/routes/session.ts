import { Hono } from 'hono';
import type { App } from '../../app.ts';
import type { Session } from '../api-types.ts';
import { clearLoginCookie, writeCookie } from '../authenticate.ts';
import type { Env } from '../context.ts';
import { about } from '../describe-route.ts';
import { sessionSchema } from '../response-schemas.ts';
import { LINK_PATH } from '../sign-in-link.ts';

/** Open to everyone: it exchanges a one-time link for a login. */
export function linkRoutes(app: App): Hono<Env> {
  return new Hono<Env>().get(
    LINK_PATH,
    about('Exchange a one-time link for a login cookie', { open: true, query: { token: 'From the link' } }),
    async (c) => {
      // A HEAD request, as link checkers send, must not use the link up.
      if (c.req.method === 'HEAD') return c.body(null, 204);
      const login = await app.accounts.redeemLink(c.req.query('token') ?? '');
      if (login === undefined) return c.redirect('/?link=expired');
      await writeCookie(app, c, 'postern_login', login);
      return c.redirect('/');
    },
  );
}

export function sessionRoutes({ accounts, modelSettings }: App): Hono<Env> {
  return new Hono<Env>()
    .get('/session', about('Say who is calling', { returns: sessionSchema }), async (c) => {
      const { id, tier } = c.var.caller;
      const config = await modelSettings.current();
      const model = config.ok && config.value ? { name: config.value.model } : null;
      return c.json({ user: { id, tier, name: (await accounts.nameOf(id)) ?? 'Guest' }, model } satisfies Session);
    })
    .post('/sign-out', about('Revoke the login or token in use'), async (c) => {
      const { id, credentialId } = c.var.caller;
      if (credentialId !== undefined) await accounts.revoke(id, credentialId);
      clearLoginCookie(c);
      return c.body(null, 204);
    });
}
