import { Compass, PanelLeftOpen, SquarePen } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePendingCount } from '../approvals/use-approval.ts';
import { IconButton } from '../components/button.tsx';
import { Empty } from '../components/loaded.tsx';
import { Link, navigate, useDocumentTitle } from '../lib/router.tsx';
import { useSidebar } from './use-sidebar.ts';

export function TopBar({ title, children }: { title: string; children?: ReactNode }) {
  const { open, narrow, show } = useSidebar();
  const pending = usePendingCount();
  useDocumentTitle(pending > 0 ? `(${pending}) ${title}` : title);
  return (
    <header className="top-bar">
      {(narrow || !open) && (
        <IconButton icon={PanelLeftOpen} label="Show sidebar" className={pending > 0 ? 'flagged' : ''} onClick={show} />
      )}
      <h1 dir="auto">{title}</h1>
      {children}
      {(narrow || !open) && <IconButton icon={SquarePen} label="New chat" onClick={() => navigate('/')} />}
    </header>
  );
}

/** The frame of every page but the chat. */
export function Page({ title, children }: { title: string; children: ReactNode }) {
  return (
    <>
      <TopBar title={title} />
      <div className="page-scroll">
        <div className="page">{children}</div>
      </div>
    </>
  );
}

interface PageSectionProps {
  title: string;
  description?: ReactNode;
  action?: ReactNode;
  children: ReactNode;
}

export function PageSection({ title, description, action, children }: PageSectionProps) {
  return (
    <section className="page-section" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {description && <p className="hint">{description}</p>}
        </div>
        {action}
      </header>
      {children}
    </section>
  );
}

export function NotFound({ title, children }: { title: string; children: ReactNode }) {
  const home = (
    <Link href="/" className="button primary">
      Start a new chat
    </Link>
  );
  return (
    <Page title="Not found">
      <Empty icon={Compass} title={title} action={home}>
        {children}
      </Empty>
    </Page>
  );
}
