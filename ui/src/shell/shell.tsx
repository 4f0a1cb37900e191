import { Dialog } from 'radix-ui';
import { Suspense, useEffect, useLayoutEffect } from 'react';
import { refreshApprovals } from '../approvals/approvals.ts';
import { ArtifactDock } from '../artifacts/artifact-dock.tsx';
import { ChatPage } from '../chat/chat-page.tsx';
import { currentChat, followRoute } from '../chat/current-chat.ts';
import { Modal } from '../components/dialog.tsx';
import { ErrorBoundary } from '../components/error-boundary.tsx';
import { adoptTimeZone } from '../jobs/time-zone.ts';
import { poll } from '../lib/poll.ts';
import { navigate, route } from '../lib/router.tsx';
import { isMember, useSession } from '../lib/session.ts';
import { useStore } from '../lib/store.ts';
import { refreshConversations } from './conversations.ts';
import { NotFound } from './page.tsx';
import { pagesFor } from './pages.ts';
import { Sidebar } from './sidebar.tsx';
import { useSidebar } from './use-sidebar.ts';
import './shell.css';

function CurrentPage() {
  const { path } = useStore(route);
  const open = useStore(currentChat);
  const page = pagesFor(useSession()).find((entry) => entry.path === path);
  if (open) return <ChatPage key={open.key} chat={open.chat} />;
  if (!page) return <NotFound title="There is no such page">Check the address, or pick a conversation.</NotFound>;
  return (
    <ErrorBoundary key={path}>
      <Suspense>
        <page.component />
      </Suspense>
    </ErrorBoundary>
  );
}

function onShortcut(event: KeyboardEvent) {
  if (!(event.ctrlKey || event.metaKey) || !event.shiftKey || event.key.toLowerCase() !== 'o') return;
  event.preventDefault();
  navigate('/');
}

export function Shell() {
  const { narrow, open, hide } = useSidebar();
  const current = useStore(currentChat);
  useLayoutEffect(followRoute, []);
  useEffect(() => poll(refreshApprovals, 10_000), []);
  useEffect(() => poll(refreshConversations, 30_000), []);
  const member = isMember(useSession());
  // On a failure the server's zone holds, and the Jobs page says so.
  useEffect(() => void (member && adoptTimeZone().catch(() => {})), [member]);
  useEffect(() => {
    addEventListener('keydown', onShortcut);
    return () => removeEventListener('keydown', onShortcut);
  }, []);

  return (
    <div className="shell">
      <a className="skip-link" href="#main">
        Skip to the content
      </a>
      {open && !narrow && <Sidebar onClose={hide} />}
      {open && narrow && (
        <Modal className="drawer" onClose={hide}>
          <Dialog.Title className="visually-hidden">Sidebar</Dialog.Title>
          <Sidebar onClose={hide} />
        </Modal>
      )}
      <main id="main" tabIndex={-1}>
        <CurrentPage />
      </main>
      {current && <ArtifactDock key={current.key} chat={current.chat} />}
    </div>
  );
}
