import { useDeferredValue } from 'react';
import { ErrorBoundary } from '../components/error-boundary.tsx';
import type { Message } from '../lib/wire.ts';
import { Question } from './question.tsx';
import { Reply } from './reply.tsx';

const FIRST_PAINT = 20;

export function Thread({ messages, replying }: { messages: Message[]; replying: boolean }) {
  // A long conversation shows its end at once; the rest renders behind that without blocking input.
  const first = useDeferredValue(0, Math.max(0, messages.length - FIRST_PAINT));
  return messages.slice(first).map((message, offset) => {
    const index = first + offset;
    if (message.role === 'user') return <Question key={index} message={message} />;
    const newest = index === messages.length - 1;
    return (
      <ErrorBoundary key={index}>
        <Reply message={message} question={messages[index - 1]} newest={newest} live={newest && replying} />
      </ErrorBoundary>
    );
  });
}
