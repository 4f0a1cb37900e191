import { useMemo } from 'react';
import { LoadError } from './components/loaded.tsx';
import { loginRefused } from './lib/api.ts';
import { SessionContext } from './lib/session.ts';
import { useStore } from './lib/store.ts';
import { useResource } from './lib/use-resource.ts';
import type { Session } from './lib/wire.ts';
import { Doorstep, SignedOut } from './shell/doorstep.tsx';
import { Shell } from './shell/shell.tsx';

export function App() {
  const { data, error, reload } = useResource<Session>('/api/session');
  const session = useMemo(() => data && { ...data, refresh: reload }, [data, reload]);
  if (useStore(loginRefused)) return <SignedOut />;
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
