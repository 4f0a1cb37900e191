import type { Conversation } from './conversations.ts';
import type { Message, TextPart, ToolPart } from './message.ts';

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

/** A viewer would load an image or run HTML from a reply, which the chat itself never does. */
function inert(markdown: string): string {
  let fence: string | undefined;
  const lines = markdown.split('\n').map((line) => {
    const marker = /^(`{3,})[^`]*$/.exec(line)?.[1];
    if (fence !== undefined) {
      if (line.trimStart().startsWith(fence)) fence = undefined;
      return line;
    }
    fence = marker;
    return line.replace(/!(?=\[)/g, '! ').replace(/<(?=[a-z!?/])(?!https?:\/\/[^\s<>]*>)/gi, '&lt;');
  });
  return [...lines, ...(fence === undefined ? [] : [fence])].join('\n');
}

function partText(part: TextPart | ToolPart): string[] {
  if (part.type !== 'tool') return part.type === 'text' ? [inert(part.text)] : [];
  const outcome = part.result ? 'done' : (part.error?.message ?? 'cut off');
  return [fenced(`${part.name} ${JSON.stringify(part.input)}\n→ ${outcome}`)];
}

function messageText(message: Message): string[] {
  return message.role === 'user'
    ? ['## You', inert(message.text)]
    : ['## Postern', ...message.steps.flat().flatMap(partText)];
}

export function toMarkdown({ title, messages }: Conversation): string {
  return `${[`# ${inert(title)}`, ...messages.flatMap(messageText)].join('\n\n')}\n`;
}
