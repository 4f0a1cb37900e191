import { createHash, randomBytes } from 'node:crypto';
import { type Caller, OWNER, type Tier } from '../base/caller.ts';
import { isoTime, shortId } from '../base/ids.ts';
import type { Database } from '../store/database.ts';

/** `link` is exchanged once for a `login`, which a cookie holds. The two kinds of token are bearer tokens. */
export type CredentialKind = 'link' | 'login' | 'token' | 'tools-token';

type Tables = {
  users: { id: string; name: string; tier: Tier; created_at: number };
  credentials: {
    id: string;
    user_id: string;
    kind: CredentialKind;
    name: string;
    secret_hash: string;
    created_at: number;
    expires_at: number | null;
  };
};

export interface TokenInfo {
  id: string;
  name: string;
  toolsOnly: boolean;
  createdAt: string;
}

export interface Accounts {
  /** Makes the user unless they exist. */
  ensureUser(user: { id: string; name: string; tier: Tier }): Promise<void>;
  nameOf(userId: string): Promise<string | undefined>;
  /** Returns the secret, which is stored only as a hash and cannot be shown again. */
  issue(userId: string, kind: CredentialKind, name?: string): Promise<string>;
  /** Uses up a link and returns the secret of a new login. */
  redeemLink(secret: string): Promise<string | undefined>;
  authenticate(secret: string, kinds: readonly CredentialKind[]): Promise<Caller | undefined>;
  /** The caller as they stand now. One who presented no credential (local, or a guest) has none to lose. */
  verify(caller: Caller): Promise<Caller | undefined>;
  /** For work that a user set up earlier: their caller at today's tier, or undefined once they have no access. */
  callerById(userId: string): Promise<Caller | undefined>;
  listTokens(userId: string): Promise<TokenInfo[]>;
  revoke(userId: string, credentialId: string): Promise<boolean>;
}

export const OWNER_USER = { id: OWNER.id, name: 'Owner', tier: OWNER.tier };
export const TOKEN_KINDS = ['token', 'tools-token'] as const;
export const LIFETIME_MS: Partial<Record<CredentialKind, number>> = { link: 60 * 60_000, login: 30 * 86_400_000 };

const hashOf = (secret: string): string => createHash('sha256').update(secret).digest('hex');

export function createAccounts(database: Database): Accounts {
  const db = database.withTables<Tables>();

  async function findCaller(column: 'credentials.id' | 'secret_hash', value: string, kinds: readonly CredentialKind[]) {
    const row = await db
      .selectFrom('credentials')
      .innerJoin('users', 'users.id', 'credentials.user_id')
      .select(['credentials.id', 'user_id', 'tier', 'kind', 'expires_at'])
      .where(column, '=', value)
      .executeTakeFirst();
    if (!row || !kinds.includes(row.kind) || (row.expires_at !== null && row.expires_at <= Date.now()))
      return undefined;
    return { id: row.user_id, tier: row.tier, credentialId: row.id, toolsOnly: row.kind === 'tools-token' };
  }

  const accounts: Accounts = {
    async ensureUser(user) {
      await db
        .insertInto('users')
        .values({ ...user, created_at: Date.now() })
        .onConflict((conflict) => conflict.column('id').doNothing())
        .execute();
    },

    async nameOf(userId) {
      return (await db.selectFrom('users').select('name').where('id', '=', userId).executeTakeFirst())?.name;
    },

    async issue(userId, kind, name = '') {
      const secret = `pst_${randomBytes(32).toString('base64url')}`;
      const now = Date.now();
      const lifetime = LIFETIME_MS[kind];
      await db.deleteFrom('credentials').where('expires_at', '<=', now).execute();
      await db
        .insertInto('credentials')
        .values({
          id: shortId(),
          user_id: userId,
          kind,
          name,
          secret_hash: hashOf(secret),
          created_at: now,
          expires_at: lifetime === undefined ? null : now + lifetime,
        })
        .execute();
      return secret;
    },

    async redeemLink(secret) {
      const link = await findCaller('secret_hash', hashOf(secret), ['link']);
      // Only the one who deletes the link gets the login.
      return link && (await accounts.revoke(link.id, link.credentialId)) ? accounts.issue(link.id, 'login') : undefined;
    },

    authenticate: (secret, kinds) => findCaller('secret_hash', hashOf(secret), kinds),

    verify: async (caller) =>
      caller.credentialId === undefined
        ? caller
        : findCaller('credentials.id', caller.credentialId, ['login', ...TOKEN_KINDS]),

    callerById: async (userId) =>
      userId === OWNER.id
        ? OWNER
        : db.selectFrom('users').select(['id', 'tier']).where('id', '=', userId).executeTakeFirst(),

    async listTokens(userId) {
      const rows = await db
        .selectFrom('credentials')
        .select(['id', 'name', 'kind', 'created_at'])
        .where('user_id', '=', userId)
        .where('kind', 'in', TOKEN_KINDS)
        .orderBy('created_at')
        .execute();
      return rows.map(({ id, name, kind, created_at }) => ({
        id,
        name,
        toolsOnly: kind === 'tools-token',
        createdAt: isoTime(created_at),
      }));
    },

    async revoke(userId, credentialId) {
      const { numDeletedRows } = await db
        .deleteFrom('credentials')
        .where('user_id', '=', userId)
        .where('id', '=', credentialId)
        .executeTakeFirstOrThrow();
      return numDeletedRows > 0;
    },
  };
  return accounts;
}
