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
