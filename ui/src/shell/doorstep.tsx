import type { ReactNode } from 'react';
import { Logo } from '../components/logo.tsx';

import { useDocumentTitle } from '../lib/router.tsx';

/** The frame of the screens that come before the app. */
export function Doorstep({ title, children }: { title: string; children: ReactNode }) {
  useDocumentTitle(undefined);
  return (
    <main className="doorstep">
      <div className="stack">
        <Logo size={48} />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}
