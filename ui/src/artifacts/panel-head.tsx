import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Artifact } from '../../../src/artifacts/types.ts';
import { IconButton } from '../components/button.tsx';
import { KINDS, shownCall } from './calls.ts';

export function PanelHead({ type, title, children }: Pick<Artifact, 'type' | 'title'> & { children: ReactNode }) {
  const { label, icon: Icon } = KINDS[type];

  function close() {
    document.querySelector<HTMLElement>('.artifact-card[aria-expanded=true]')?.focus({ preventScroll: true });
    shownCall.set(undefined);
  }
  return (
    <header className="artifact-head">
      <span className="artifact-icon">
        <Icon />
      </span>
      <div className="artifact-name">
        <h2 dir="auto">{title}</h2>
        <span className="hint">{label}</span>
      </div>
      {children}
      <IconButton icon={X} label="Close artifact" onClick={close} />
    </header>
  );
}
