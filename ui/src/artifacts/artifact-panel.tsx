import { useEffect, useRef } from 'react';
import { useMedia } from '../lib/use-media.ts';
import type { ToolPart } from '../lib/wire.ts';
import { closePanel, madeBy } from './calls.ts';
import { Draft } from './draft.tsx';
import { Finished } from './finished.tsx';
import './artifact-panel.css';

/** Below this there is no room for the sidebar, the chat and the panel side by side. */
const CRAMPED = '(max-width: 1099px)';

interface ArtifactPanelProps {
  call: ToolPart;
  /** No later call of the conversation changed this artifact. */
  newest: boolean;
  /** Set while the reply runs. */
  onStop: (() => Promise<void>) | undefined;
}

/** Beside the chat, or over it. It is one element either way, so that turning a tablet does not restart a preview. */
export default function ArtifactPanel({ call, newest, onStop }: ArtifactPanelProps) {
  const cramped = useMedia(CRAMPED);
  const panel = useRef<HTMLElement>(null);
  const made = madeBy(call);
  const onEscape = () => cramped && closePanel();

  useEffect(() => {
    if (!cramped) return;
    const covered = [...(panel.current?.parentElement?.children ?? [])].filter((other) => other !== panel.current);
    const setInert = (inert: boolean) => covered.map((element) => element.toggleAttribute('inert', inert));
    const listening = new AbortController();
    // A dialog that lies on top has taken its Escape by now.
    addEventListener(
      'keydown',
      (event) => event.key === 'Escape' && !event.defaultPrevented && closePanel(),
      listening,
    );
    setInert(true);
    panel.current?.focus();
    return () => {
      listening.abort();
      setInert(false);
    };
  }, [cramped]);

  return (
    <aside
      ref={panel}
      className={cramped ? 'artifact-panel whole' : 'artifact-panel'}
      aria-label="Artifact"
      tabIndex={-1}
    >
      {made ? (
        <Finished key={call.toolCallId} made={made} newest={newest} onEscape={onEscape} />
      ) : (
        <Draft call={call} onStop={onStop} />
      )}
    </aside>
  );
}
