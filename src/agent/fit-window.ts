import type { Json } from '../base/json.ts';
import type { Message, Reply, TextPart, ToolPart } from '../conversations/message.ts';
import { capResult } from '../gate/cap-result.ts';

const LEFT_OUT = '[This result was left out to fit the window. Call the tool again if it is needed.]';
const SMALLEST_RESULT = 400;

/** A cautious guess for any tokenizer and script: three bytes of UTF-8 to a token. */
export const BYTES_PER_TOKEN = 3;

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? '');

function partSize(part: TextPart | ToolPart): number {
  return part.type === 'tool'
    ? 150 + bytesOf(part.input) + bytesOf(part.result?.output ?? part.error)
    : bytesOf(part.text);
}

function sizeOf(messages: readonly Message[]): number {
  const sizes = messages.flatMap((message) =>
    message.role === 'user' ? bytesOf(message.text) : message.steps.flat().map(partSize),
  );
  return sizes.reduce((total, size) => total + size + 12, 0);
}

function mapResults(messages: readonly Message[], change: (output: Json) => Json): Message[] {
  const changePart = (part: TextPart | ToolPart) =>
    part.type === 'tool' && part.result
      ? { ...part, result: { ...part.result, output: change(part.result.output) } }
      : part;
  const changeReply = (reply: Reply): Reply => ({ ...reply, steps: reply.steps.map((step) => step.map(changePart)) });
  return messages.map((message) => (message.role === 'user' ? message : changeReply(message)));
}

function cutTo(output: Json, maxBytes: number): Json {
  const size = bytesOf(output);
  if (size <= maxBytes) return output;
  const capped = capResult(output, Math.floor((JSON.stringify(output).length * maxBytes) / size));
  return capped.ok ? capped.value : LEFT_OUT;
}

/** Cuts the longest results first, until the exchange fits or its results can get no shorter. */
function squeeze(exchange: readonly Message[], room: number): readonly Message[] {
  let squeezed = exchange;
  for (let limit = room; sizeOf(squeezed) > room && limit >= SMALLEST_RESULT; limit = Math.floor(limit * 0.8)) {
    squeezed = mapResults(exchange, (output) => cutTo(output, limit));
  }
  return squeezed;
}

/**
 * The newest part of the history that fits in `room` bytes. Old results are cut before old words go, and an exchange
 * goes as a whole, so a call is never parted from its result. Each result keeps its label.
 */
export function fitWindow(history: readonly Message[], room: number): readonly Message[] {
  if (sizeOf(history) <= room) return history;
  const exchanges: Message[][] = [];
  for (const message of history) {
    if (message.role === 'user' || exchanges.length === 0) exchanges.push([]);
    exchanges.at(-1)?.push(message);
  }

  const [current = [], ...earlier] = exchanges.reverse();
  const bare = earlier.map((exchange) =>
    mapResults(exchange, (output) => (bytesOf(output) > SMALLEST_RESULT ? LEFT_OUT : output)),
  );
  const kept = [squeeze(current, room - Math.min(room / 4, sizeOf(bare.flat())))];
  let left = room - sizeOf(kept.flat());
  for (const exchange of bare) {
    if (sizeOf(exchange) > left) break;
    left -= sizeOf(exchange);
    kept.push(exchange);
  }
  // What room remains goes back to the results, newest first.
  for (let index = 1; index < kept.length && left > SMALLEST_RESULT; index++) {
    const size = sizeOf(kept[index] ?? []);
    const fuller = squeeze(earlier[index - 1] ?? [], size + left);
    if (sizeOf(fuller) > size + left) break;
    left -= sizeOf(fuller) - size;
    kept[index] = fuller;
  }
  return kept.reverse().flat();
}
