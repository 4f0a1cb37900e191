import type { ReactNode } from 'react';
import { Logo } from '../components/logo.tsx';
import { Notice } from '../components/notice.tsx';
import { useDocumentTitle } from '../lib/router.tsx';
import { CodeBlock } from '../markdown/code-block.tsx';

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

export function SignedOut() {
  const expired = new URLSearchParams(location.search).get('link') === 'expired';
  return (
    <Doorstep title="Sign in to Postern">
      {expired && <Notice tone="warning">That link was already used or has expired.</Notice>}
      <p>Open the sign-in link that the server printed when it started. A link works once.</p>
      <p>For a new link, run this where Postern is installed:</p>
      <CodeBlock code="postern link" label="Terminal" />
      <p className="hint">
        In a clone of the repository, that is <code>node dist/cli/bin.js link</code>.
      </p>
    </Doorstep>
  );
}
