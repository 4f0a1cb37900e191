import { PanelRightOpen } from 'lucide-react';
import { Spinner } from '../components/button.tsx';
import { useStore } from '../lib/store.ts';
import type { ToolPart } from '../lib/wire.ts';
import { headingOf, KINDS, madeBy, shownCall } from './calls.ts';
import './artifact-card.css';

/** Stands for an artifact in a reply, and opens it. */
export function ArtifactCard({ call }: { call: ToolPart }) {
  const shown = useStore(shownCall) === call.toolCallId;
  const { type, title } = headingOf(call);
  const { label, icon: Icon } = KINDS[type];
  const made = madeBy(call);
  return (
    <button
      type="button"
      className="artifact-card"
      aria-expanded={shown}
      onClick={() => shownCall.set(shown ? undefined : call.toolCallId)}
    >
      <span className="artifact-icon">{made ? <Icon /> : <Spinner />}</span>
      <span className="artifact-name">
        <strong dir="auto">{title}</strong>
        <span className="hint">{`${label} · ${made ? `version ${made.version}` : 'writing…'}`}</span>
      </span>
      <PanelRightOpen />
    </button>
  );
}
