import type { CallData, Chunk, Message, Part, ToolPart } from '../lib/wire.ts';

import { fieldsOf } from '../tools/values.tsx';

const PRINTED_CHARS = 4000;

export const isToolPart = (part: Part): part is ToolPart => part.type.startsWith('tool-');

export const toolNameOf = (part: ToolPart): string => part.type.slice('tool-'.length);

export function callOf(reply: Message, { toolCallId }: ToolPart): CallData | undefined {
  return reply.parts.filter((part) => part.type === 'data-call').find(({ id }) => id === toolCallId)?.data;
}

export function filesOf(message: Message): string[] {
  return message.parts.find((part) => part.type === 'data-files')?.data.names ?? [];
}

export function textOf(message: Message): string {
  return message.parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n\n');
}

function applyToParts(parts: Part[], chunk: Chunk): Part[] {
  const settle = (id: string, outcome: Partial<ToolPart>) =>
    parts.map((part) => (isToolPart(part) && part.toolCallId === id ? ({ ...part, ...outcome } as Part) : part));

  switch (chunk.type) {
    case 'text-start':
      return [...parts, { type: 'text', text: '' }];
    case 'reasoning-start':
      return [...parts, { type: 'reasoning', text: '' }];
    case 'text-delta':
    case 'reasoning-delta': {
      const last = parts.findLast((part) => `${part.type}-delta` === chunk.type);
      return parts.map((part) => (part === last && 'text' in part ? { ...part, text: part.text + chunk.delta } : part));
    }
    case 'tool-input-available': {
      const { toolName, toolCallId, input } = chunk;
      return [...parts, { type: `tool-${toolName}`, toolCallId, state: 'input-available', input }];
    }
    case 'tool-output-available':
      return settle(chunk.toolCallId, { state: 'output-available', output: chunk.output });
    case 'tool-output-error':
      return settle(chunk.toolCallId, { state: 'output-error', errorText: chunk.errorText });
    case 'data-progress': {
      const { callId, update } = chunk.data;
      const { output, delta } = fieldsOf(update);
      const { printed = '', written = '' } = parts.filter(isToolPart).find((part) => part.toolCallId === callId) ?? {};
      if (typeof delta === 'string') return settle(callId, { written: written + delta });
      if (typeof output !== 'string') return settle(callId, { progress: update });
      return settle(callId, { printed: (printed + output).slice(-PRINTED_CHARS) });
    }
    default: {
      if (!('data' in chunk)) return parts;
      const id = 'id' in chunk ? chunk.id : undefined;
      const earlier = parts.findIndex((part) => part.type === chunk.type && id && 'id' in part && part.id === id);
      return earlier < 0 ? [...parts, chunk] : parts.with(earlier, chunk);
    }
  }
}

/** The reply after one more chunk of its stream. Parts that did not change keep their identity, so they do not render again. */
export function applyChunk(reply: Message, chunk: Chunk): Message {
  if (chunk.type === 'start') return { ...reply, id: chunk.messageId };
  if (chunk.type === 'finish') return { ...reply, metadata: chunk.messageMetadata };
  return { ...reply, parts: applyToParts(reply.parts, chunk) };
}
