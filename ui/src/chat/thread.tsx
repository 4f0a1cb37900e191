import { memo, useDeferredValue } from 'react';
import { CopyButton } from '../components/copy-button.tsx';
import { ErrorBoundary } from '../components/error-boundary.tsx';
import type { Message } from '../lib/wire.ts';
import { commandOf } from './commands.ts';
import { textOf } from './message.ts';
import { Reply, type ReplyActions } from './reply.tsx';

const FIRST_PAINT = 20;

const Question = memo(({ message }: { message: Message }) => {
  const text = textOf(message);
  const command = commandOf(text);
  return (
    <article className="message question" aria-label="You">
      <p className="bubble" dir="auto">
        {command && <code>{command.name}</code>}
        {command ? text.trimStart().slice(command.name.length) : text}
      </p>
      <footer className="message-footer">
        <CopyButton text={text} label="Copy message" />
      </footer>
    </article>
  );
});

interface ThreadProps {
  messages: Message[];
  replying: boolean;
  actions: ReplyActions;
}

export function Thread({ messages, replying, actions }: ThreadProps) {
  // A long conversation shows its end at once; the rest renders behind that without blocking input.
  const first = useDeferredValue(0, Math.max(0, messages.length - FIRST_PAINT));
  return messages.slice(first).map((message, offset) => {
    const index = first + offset;
    if (message.role === 'user') return <Question key={index} message={message} />;
    const newest = index === messages.length - 1;
    const question = messages[index - 1];
    return (
      <ErrorBoundary key={index}>
        <Reply
          message={message}
          live={newest && replying}
          direct={question !== undefined && commandOf(textOf(question)) !== undefined}
          actions={newest ? actions : undefined}
        />
      </ErrorBoundary>
    );
  });
}
