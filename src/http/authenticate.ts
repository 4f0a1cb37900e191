import { randomUUID } from 'node:crypto';
import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context, MiddlewareHandler } from 'hono';
import { deleteCookie, getSignedCookie, setSignedCookie } from 'hono/cookie';
import ipaddr from 'ipaddr.js';
import { LIFETIME_MS, TOKEN_KINDS } from '../accounts/accounts.ts';
import type { App } from '../app.ts';
import type { Caller } from '../base/caller.ts';
import { fail } from '../base/failure.ts';
import { databaseDown } from '../gate/breaker.ts';
import { type Env, refuse } from './context.ts';

type CookieName = 'postern_login' | 'postern_guest';

export async function writeCookie(app: App, c: Context<Env>, name: CookieName, value: string): Promise<void> {
  await setSignedCookie(c, name, value, await app.vault.signingKey(name), {
    httpOnly: true,
    sameSite: 'Lax',
    secure: app.settings.publicUrl?.startsWith('https:'),
    path: '/',
    maxAge: (LIFETIME_MS.login ?? 0) / 1000,
  });
}

export function clearLoginCookie(c: Context<Env>): void {
  deleteCookie(c, 'postern_login', { path: '/' });
}

async function readCookie(app: App, c: Context<Env>, name: CookieName): Promise<string | undefined> {
  return (await getSignedCookie(c, await app.vault.signingKey(name), name)) || undefined;
}

/** One household has a whole IPv6 /64. */
export function addressKey(address: string): string {
  const parsed = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 ? `${parsed.parts.slice(0, 4).join(':')}/64` : parsed.toString();
}

/** A guest's chats belong to their cookie, and their quota to their address. */
async function guest(app: App, c: Context<Env>): Promise<Caller> {
  let id = await readCookie(app, c, 'postern_guest');
  if (!id) {
    id = randomUUID();
    await writeCookie(app, c, 'postern_guest', id);
  }
  return { id: `guest:${id}`, tier: 'guest', quotaKey: addressKey(getConnInfo(c).remote.address ?? '::') };
}

async function identify(app: App, c: Context<Env>): Promise<Caller | undefined> {
  const header = c.req.header('authorization');
  if (header !== undefined) {
    const token = /^Bearer +(\S+)$/i.exec(header)?.[1];
    return token === undefined ? undefined : app.accounts.authenticate(token, TOKEN_KINDS);
  }
  const login = await readCookie(app, c, 'postern_login');
  const user = login === undefined ? undefined : await app.accounts.authenticate(login, ['login']);
  return user ?? (app.settings.guests ? guest(app, c) : undefined);
}

/** Sets `caller`, from a bearer token, a login cookie or, where guests are on, nothing. */
export function authenticate(app: App): MiddlewareHandler<Env> {
  return async (c, next) => {
    let caller: Caller | undefined;
    try {
      caller = await identify(app, c);
    } catch (cause) {
      return refuse(c, databaseDown(cause));
    }
    if (!caller) {
      const next = 'Open a link from "postern link", or send a bearer token from "postern token create".';
      return refuse(c, fail('authentication', `You are not signed in. ${next}`));
    }
    c.set('caller', caller);
    return next();
  };
}

export const ownerOnly: MiddlewareHandler<Env> = async (c, next) => {
  const { tier, toolsOnly } = c.var.caller;
  if (tier === 'owner' && !toolsOnly) return next();
  return refuse(c, fail('authorization', 'Only the owner can do this, and not with a tools-only token.'));
};

export const notToolsOnly: MiddlewareHandler<Env> = async (c, next) =>
  c.var.caller.toolsOnly
    ? refuse(c, fail('authorization', 'A tools-only token cannot do this. Ask the user.'))
    : next();
