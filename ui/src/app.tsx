import { lazy, Suspense, useMemo } from 'react';
import { LoadError } from './components/loaded.tsx';
import { loginRefused } from './lib/api.ts';
import { route } from './lib/router.tsx';
import { cameByExpiredLink, DOOR_PATHS, hasLogin, SessionContext } from './lib/session.ts';
import { useStore } from './lib/store.ts';
import { useResource } from './lib/use-resource.ts';
import type { Session } from './lib/wire.ts';
import { Doorstep } from './shell/doorstep.tsx';
import { Shell } from './shell/shell.tsx';

const Door = lazy(() => import('./accounts/door.tsx'));

export function App() {
  const { data, error, reload } = useResource<Session>('/api/session');
  const session = useMemo(() => data && { ...data, refresh: reload }, [data, reload]);
  const { path } = useStore(route);
  // Where guests are on, the owner would otherwise become one without a word.
  const turnedAway = data && !hasLogin(data) && cameByExpiredLink();
  if (useStore(loginRefused) || turnedAway || DOOR_PATHS.includes(path)) {
    return (
      <Suspense>
        <Door />
      </Suspense>
    );
  }
  if (error) {
    return (
      <Doorstep title="Postern is not answering">
        <LoadError message={error} retry={reload} />
      </Doorstep>
    );
  }
  return (
    session && (
      <SessionContext value={session}>
        <Shell />
      </SessionContext>
    )
  );
}
