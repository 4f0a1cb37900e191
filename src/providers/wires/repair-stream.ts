import { isPlainObject, type Json, parseOrKeep } from '../../base/json.ts';
import { type CallDelta, createCallNumbering } from './call-numbering.ts';

type Detail = Record<string, Json>;

/** What a reply showed of its reasoning that the SDK does not pass on. */
export interface ReasoningNotes {
  field: 'reasoning_content' | 'reasoning';
  /** OpenRouter's signed blocks. */
  details: Detail[];
}

interface Delta {
  reasoning?: unknown;
  reasoning_content?: unknown;
  reasoning_details?: Detail[] | null;
  tool_calls?: CallDelta[] | null;
}

type Chunk = { choices?: { delta?: Delta; message?: Delta }[] };

const NEEDS_READING = /"(?:tool_calls|reasoning|reasoning_details)":\s*["[]/;
const FINISHES = /"finish_reason":\s*"/;
const DONE = /^data: ?\[DONE\]/;
const FINISH = 'data: {"choices":[{"delta":{},"finish_reason":"stop"}]}\n\n';

/** A block arrives in pieces, and must go back whole. */
function addDetail(details: Detail[], piece: Detail): void {
  const last = details.at(-1);
  const field = String(piece.type).replace('reasoning.', '');
  if (last && last.type === piece.type && last.index === piece.index && (field === 'text' || field === 'summary')) {
    Object.assign(last, piece, { [field]: `${last[field] ?? ''}${piece[field] ?? ''}` });
  } else details.push(piece);
}

function createLineRepair(notes: ReasoningNotes): (line: string) => string {
  const renumber = createCallNumbering();
  let finished = false;
  return (line) => {
    if (DONE.test(line)) return finished ? line : FINISH + line;
    finished ||= FINISHES.test(line);
    const chunk = NEEDS_READING.test(line) && parseOrKeep(line.slice('data:'.length));
    const delta = isPlainObject(chunk) ? (chunk as Chunk).choices?.[0]?.delta : undefined;
    if (!delta) return line;
    if (delta.reasoning && !delta.reasoning_content) notes.field = 'reasoning';
    for (const piece of delta.reasoning_details ?? []) addDetail(notes.details, piece);
    if (!delta.tool_calls) return line;
    delta.tool_calls = delta.tool_calls.map(renumber);
    return `data: ${JSON.stringify(chunk)}`;
  };
}

/** Some servers answer with one JSON object although a stream was asked for. */
function asEvents(text: string): string {
  const whole = parseOrKeep(text);
  if (!isPlainObject(whole)) return text;
  const choices = (whole as Chunk).choices?.map(({ message, ...choice }) => ({ ...choice, delta: message }));
  return `data: ${JSON.stringify({ ...whole, choices })}\n\ndata: [DONE]`;
}

/** Mends an OpenAI-style event stream before the SDK reads it. A stream with neither a finish nor [DONE] stays broken. */
export function repairStream(notes: ReasoningNotes, isJson: boolean): TransformStream<Uint8Array, Uint8Array> {
  const repair = createLineRepair(notes);
  const decoder = new TextDecoder();
  const mended = (lines: string): Buffer => Buffer.from(`${lines.split('\n').map(repair).join('\n')}\n`);
  let held = '';
  return new TransformStream({
    transform(bytes, controller) {
      const text = decoder.decode(bytes, { stream: true });
      const end = isJson ? -1 : text.lastIndexOf('\n');
      if (end >= 0) controller.enqueue(mended(held + text.slice(0, end)));
      held = end >= 0 ? text.slice(end + 1) : held + text;
    },
    flush: (controller) => controller.enqueue(mended(`${isJson ? asEvents(held) : held}\n`)),
  });
}
