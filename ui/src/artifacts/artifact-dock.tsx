import { lazy, Suspense, useEffect, useRef } from 'react';
import { type Chat, isReplying } from '../chat/chat.ts';
import { ErrorBoundary } from '../components/error-boundary.tsx';
import { useStore } from '../lib/store.ts';
import { artifactCallsOf, madeBy, shownCall } from './calls.ts';

const ArtifactPanel = lazy(() => import('./artifact-panel.tsx'));

/** The panel's place beside a chat. It opens by itself, once, for each artifact that is made while the page is open. */
export function ArtifactDock({ chat }: { chat: Chat }) {
  const { messages, phase } = useStore(chat.state);
  const shownId = useStore(shownCall);
  const offered = useRef(new Set<string>());

  const streamedId = artifactCallsOf(messages.slice(-1)).findLast(({ written }) => written)?.toolCallId;
  useEffect(() => {
    if (!streamedId || offered.current.has(streamedId)) return;
    offered.current.add(streamedId);
    shownCall.set(streamedId);
  }, [streamedId]);
  useEffect(() => () => shownCall.set(undefined), []);

  const calls = shownId ? artifactCallsOf(messages) : [];
  const call = calls.find(({ toolCallId }) => toolCallId === shownId);
  if (!call) return null;
  const newest = calls.findLast((other) => madeBy(other)?.artifactId === madeBy(call)?.artifactId) === call;
  return (
    <ErrorBoundary>
      <Suspense>
        <ArtifactPanel call={call} newest={newest} onStop={isReplying(phase) ? chat.stop : undefined} />
      </Suspense>
    </ErrorBoundary>
  );
}
