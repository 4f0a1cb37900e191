import { Dialog } from 'radix-ui';
import { Modal } from '../components/dialog.tsx';
import { useMedia } from '../lib/use-media.ts';
import type { ToolPart } from '../lib/wire.ts';
import { madeBy, shownCall } from './calls.ts';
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

export default function ArtifactPanel({ call, newest, onStop }: ArtifactPanelProps) {
  const cramped = useMedia(CRAMPED);
  const made = madeBy(call);
  const close = () => shownCall.set(undefined);
  const content = made ? (
    <Finished key={call.toolCallId} made={made} newest={newest} onEscape={() => cramped && close()} />
  ) : (
    <Draft call={call} onStop={onStop} />
  );
  return cramped ? (
    <Modal className="artifact-panel whole" onClose={close}>
      <Dialog.Title className="visually-hidden">Artifact</Dialog.Title>
      {content}
    </Modal>
  ) : (
    <aside className="artifact-panel" aria-label="Artifact">
      {content}
    </aside>
  );
}
