import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { type LocalServer, startLocalServer } from './local-server.ts';

export interface ModelRequestBody {
  model: string;
  messages: { role: string; content: string | null; tool_call_id?: string; tool_calls?: { id: string }[] }[];
  tools?: { function: { name: string; description: string; parameters: unknown } }[];
}

export interface ScriptedReply {
  /** An array is sent as separate chunks. */
  text?: string | string[];
  reasoning?: string;
  /** `args` is sent as it is if it is a string. */
  calls?: { name: string; args: unknown; id?: string }[];
  /** Answers with this HTTP status, and `text` as the body. */
  status?: number;
  headers?: Record<string, string>;
  /** After the text, waits for this before it goes on. */
  pause?: Promise<unknown>;
  /** After the text, drops the connection. */
  drop?: boolean;
  /** In place of the usual reason for the end. */
  finish?: string;
}

export type Script = ScriptedReply | ((request: ModelRequestBody) => ScriptedReply | Promise<ScriptedReply>);

export interface ScriptedModel extends LocalServer {
  /** For POSTERN_MODEL_URL. */
  baseUrl: string;
  requests: ModelRequestBody[];
  authorizations: (string | undefined)[];
  /** Queues one reply for each coming request. With none left, the model says "Done." */
  script(...replies: Script[]): void;
}

async function stream(response: ServerResponse, reply: ScriptedReply, nextId: () => string): Promise<void> {
  const send = (body: object) => new Promise((resolve) => response.write(`data: ${JSON.stringify(body)}\n\n`, resolve));
  const delta = (fields: object, finish: string | null = null) =>
    send({ choices: [{ index: 0, delta: fields, finish_reason: finish }] });

  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  if (reply.reasoning) await delta({ reasoning_content: reply.reasoning });
  for (const content of [reply.text ?? []].flat()) await delta({ content });
  await reply.pause;
  if (reply.drop) return void response.socket?.end();
  for (const [index, { name, args, id }] of (reply.calls ?? []).entries()) {
    const text = typeof args === 'string' ? args : JSON.stringify(args);
    const first = { index, id: id ?? nextId(), type: 'function', function: { name, arguments: text.slice(0, 1) } };
    await delta({ tool_calls: [first] });
    await delta({ tool_calls: [{ index, function: { arguments: text.slice(1) } }] });
  }
  await delta({}, reply.finish ?? (reply.calls ? 'tool_calls' : 'stop'));
  await send({ choices: [], usage: { prompt_tokens: 10, completion_tokens: 5 } });
  response.end('data: [DONE]\n\n');
}

/** An OpenAI-compatible endpoint on loopback that replies from a script and records what it is sent. */
export async function startScriptedModel(): Promise<ScriptedModel> {
  const queue: Script[] = [];
  const requests: ModelRequestBody[] = [];
  const authorizations: (string | undefined)[] = [];
  let calls = 0;

  const server = await startLocalServer(async (request, response) => {
    authorizations.push(request.headers.authorization);
    if (request.url === '/v1/models') {
      response.setHeader('content-type', 'application/json');
      return void response.end(JSON.stringify({ data: [{ id: 'scripted' }, { id: 'scripted-large' }] }));
    }
    if (request.url !== '/v1/chat/completions') return void response.writeHead(404).end();
    const body = (await json(request)) as ModelRequestBody;
    requests.push(body);
    const next = queue.shift() ?? { text: 'Done.' };
    const reply = typeof next === 'function' ? await next(body) : next;
    if (reply.status) response.writeHead(reply.status, reply.headers).end([reply.text ?? ''].flat().join(''));
    else await stream(response, reply, () => `call_${++calls}`);
  });

  return {
    ...server,
    baseUrl: `${server.url}/v1`,
    requests,
    authorizations,
    script: (...replies) => void queue.push(...replies),
  };
}
