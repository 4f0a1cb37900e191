import { createContext, use } from 'react';
import type { Session } from './wire.ts';

export interface SessionContextValue extends Session {
  refresh(): Promise<void>;
}

export const SessionContext = createContext<SessionContextValue | undefined>(undefined);

export function useSession(): SessionContextValue {
  const session = use(SessionContext);
  if (!session) throw new Error('useSession is for the signed-in part of the app.');
  return session;
}

/** The pages that are shown without the app around them, whoever asks. */
export const DOOR_PATHS = ['/sign-in', '/sign-up', '/reset'];

export const cameByExpiredLink = (): boolean => new URLSearchParams(location.search).get('link') === 'expired';

/** False for a guest who is known only by a cookie. */
export const hasLogin = ({ user }: Session): boolean => !user.id.startsWith('guest:');

export const isOwner = ({ user }: Session): boolean => user.tier === 'owner';

export const isMember = ({ user }: Session): boolean => user.tier !== 'guest';

/** Loads the app anew, which leaves nothing of this person's in the page or among the drafts. */
export function startAfresh(): void {
  location.assign('/');
  sessionStorage.clear();
}
