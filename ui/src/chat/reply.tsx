import { RotateCcw } from 'lucide-react';
import { memo, useMemo } from 'react';
import { Button } from '../components/button.tsx';
import { CopyButton } from '../components/copy-button.tsx';
import { Fold } from '../components/fold.tsx';
import { Notice } from '../components/notice.tsx';
import { plural } from '../lib/format.ts';
import type { Message, Part } from '../lib/wire.ts';
import { LinkCheck } from '../markdown/links.tsx';
import { Markdown } from '../markdown/markdown.tsx';
import { ToolCard } from '../tools/tool-card.tsx';
import { isToolPart, textOf } from './message.ts';

/** What can be done about the newest reply, once it has ended. */
export interface ReplyActions {
  retry(): void;
  carryOn(): void;
}

interface ReplyProps {
  message: Message;
  live: boolean;
  /** The reply answers a command, so its tool's result is the answer. */
  direct: boolean;
  actions?: ReplyActions;
}

function Ending({ message, actions }: Pick<ReplyProps, 'message' | 'actions'>) {
  const { status, budgetExhausted } = message.metadata ?? {};
  const error = message.parts.find((part) => part.type === 'data-error')?.data;
  const retry = actions && (
    <Button small icon={RotateCcw} onClick={actions.retry}>
      Try again
    </Button>
  );
  if (error) {
    return (
      <Notice tone="error" action={retry}>
        {error.message}
        <small>Request {error.requestId}</small>
      </Notice>
    );
  }
  if (status === 'interrupted') {
    return (
      <Notice tone="warning" action={retry}>
        The server stopped before this reply was finished.
      </Notice>
    );
  }
  if (!budgetExhausted) return null;
  const carryOn = actions && (
    <Button small onClick={actions.carryOn}>
      Continue
    </Button>
  );
  return (
    <Notice tone="info" action={carryOn}>
      This reply used all the tool calls that one message allows, so it may be incomplete.
    </Notice>
  );
}

function Footer({ message }: { message: Message }) {
  const text = textOf(message);
  const { usage, status } = message.metadata ?? {};
  if (!text && status !== 'stopped') return null;
  return (
    <footer className="message-footer">
      {text && <CopyButton text={text} label="Copy reply" />}
      {status === 'stopped' && <span>Stopped</span>}
      {usage && usage.outputTokens > 0 && (
        <span>
          {plural(usage.inputTokens, 'token')} in · {usage.outputTokens.toLocaleString('en')} out
        </span>
      )}
    </footer>
  );
}

const isShown = (part: Part) => isToolPart(part) || ('text' in part && part.text.trim() !== '');

export const Reply = memo(({ message, live, direct, actions }: ReplyProps) => {
  const shown = message.parts.filter(isShown);
  const last = shown.at(-1);
  const waiting = live && (!last || (isToolPart(last) && last.state !== 'input-available'));

  const checked = message.parts.find((part) => part.type === 'data-links')?.data.checked;
  const linkCheck = useMemo(() => ({ checked: checked ?? [], pending: live }), [checked, live]);

  function render(part: Part, index: number) {
    const prose = 'text' in part && (
      <LinkCheck key={index} value={linkCheck}>
        <Markdown text={part.text} />
      </LinkCheck>
    );
    if (part.type === 'text') return prose;
    if (part.type === 'reasoning') {
      const label = live && part === last ? <span className="shimmer">Thinking…</span> : 'Reasoning';
      return (
        <Fold key={index} label={label}>
          {prose}
        </Fold>
      );
    }
    if (!isToolPart(part)) return null;
    const call = message.parts.filter((other) => other.type === 'data-call').find(({ id }) => id === part.toolCallId);
    return <ToolCard key={index} part={part} call={call?.data} live={live} direct={direct} />;
  }

  return (
    <article className="message reply" aria-label="Postern" aria-busy={live}>
      {shown.map(render)}
      {waiting && <span className="waiting" role="img" aria-label="Working" />}
      {!live && <Ending message={message} actions={actions} />}
      {!live && <Footer message={message} />}
    </article>
  );
});
