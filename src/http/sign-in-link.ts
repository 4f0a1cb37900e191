import { OWNER_USER } from '../accounts/accounts.ts';
import type { App } from '../app.ts';
import type { Settings } from '../settings/schema.ts';

export const LINK_PATH = '/auth/link';

/** An address under which the server accepts requests. */
export function addressOf({ publicUrl, host }: Settings, port: number): string {
  if (publicUrl) return new URL(publicUrl).origin;
  if (host === '::1') return `http://[::1]:${port}`;
  return `http://${/^(?:localhost$|127\.)/.test(host) ? host : '127.0.0.1'}:${port}`;
}

/** A link that signs the owner in once. Makes the owner if there is none. */
export async function createSignInLink({ accounts, settings }: App, port: number): Promise<string> {
  await accounts.ensureUser(OWNER_USER);
  return `${addressOf(settings, port)}${LINK_PATH}?token=${await accounts.issue(OWNER_USER.id, 'link')}`;
}
