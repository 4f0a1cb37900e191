import { randomUUID } from 'node:crypto';
import type { Caller } from '../base/caller.ts';
import { errorBody, fail, ok, type Result, unexpected } from '../base/failure.ts';
import type { Logger } from '../base/logger.ts';
import { type Conversation, type Conversations, noSuchConversation } from '../conversations/conversations.ts';
import type { Message, Reply, UserMessage } from '../conversations/message.ts';
import type { Limits } from '../gate/limits.ts';
import type { Meter } from '../gate/meter.ts';
import type { Gate } from '../gate/types.ts';
import type { ChatModel } from '../providers/chat-model.ts';
import { sanitize } from '../sanitize/index.ts';
import { NOT_FOR_MODELS } from '../tools/catalog.ts';
import { type Command, parseCommand } from './commands.ts';
import { runCommand, runLoop } from './loop.ts';
import { readModeHint } from './mode-hint.ts';
import { createRunningTurns, type RunningTurn } from './running-turns.ts';
import { systemPrompt } from './system-prompt.ts';
import type { Turn } from './turn.ts';

export interface AgentParts {
  gate: Gate;
  meter: Meter;
  limits: Limits;
  logger: Logger;
  conversations(caller: Caller): Conversations;
  model(): Promise<Result<ChatModel | undefined>>;
}

export interface ChatRequest {
  caller: Caller;
  requestId: string;
  message: string;
  conversationId?: string;
  modeHint?: unknown;
}

export interface Agent {
  /** Stores the message and starts the reply, which goes on whether or not anyone follows it. */
  send(request: ChatRequest): Promise<Result<RunningTurn>>;
  running(caller: Caller, conversationId: string): RunningTurn | undefined;
  /** The conversation without the reply that is being made, if one is. */
  read(caller: Caller, conversationId: string): Promise<(Conversation & { running: boolean }) | undefined>;
  /** Stops every turn and waits until each is stored. */
  close(): Promise<void>;
}

type Work = (turn: Turn) => Promise<Result<void>>;

/** A reply that is stored as running, with no turn behind it, was cut off by a crash. */
function settled(message: Message): Message {
  return message.role === 'assistant' && message.status === 'running' ? { ...message, status: 'interrupted' } : message;
}

export function createAgent(parts: AgentParts): Agent {
  const { gate, logger } = parts;
  const turns = createRunningTurns();

  async function chooseWork(request: ChatRequest, command: Command | undefined): Promise<Result<Work>> {
    const mode = readModeHint(request.modeHint, logger, request.requestId);
    if (command) return ok((turn) => runCommand(turn, command));
    const found = await parts.model();
    if (!found.ok) return found;
    const model = found.value;
    if (!model) {
      const next = 'The owner can set one in the settings; /fetch URL and /sanitize TEXT work without one.';
      return fail('validation', `No model is set up yet. ${next}`);
    }
    const tools = gate.toolsFor(request.caller).filter(({ name }) => !NOT_FOR_MODELS.has(name));
    return ok((turn) => runLoop(turn, { model, tools, system: systemPrompt(mode) }));
  }

  async function complete(turn: Turn, work: Work): Promise<void> {
    const { reply, requestId } = turn;
    const failWith = ({ error }: Result<void> & { ok: false }): void => {
      logger.warn({ requestId, type: error.type, why: error.message, cause: error.cause }, 'reply failed');
      Object.assign(reply, { status: 'failed', error: errorBody(error, requestId).error });
    };
    turn.emit({ type: 'start', messageId: reply.id });
    const result = await work(turn).catch(unexpected);
    if (turn.gate.budgetExhausted) reply.budgetExhausted = true;
    reply.status = turn.signal.aborted ? 'stopped' : 'done';
    if (!result.ok && !turn.signal.aborted) failWith(result);
    await turn.save().catch((cause) => failWith(fail('internal', 'The reply could not be stored.', { cause })));
  }

  async function begin(request: ChatRequest, running: RunningTurn): Promise<Result<() => Promise<Reply>>> {
    const { caller, requestId, message } = request;
    const { conversationId, signal } = running;
    const store = parts.conversations(caller);
    const earlier = request.conversationId === undefined ? [] : (await store.get(conversationId))?.messages;
    if (!earlier) return noSuchConversation();
    const command = parseCommand(message);
    const work = await chooseWork(request, command);
    if (!work.ok) return work;
    const quota = await parts.meter.take(caller, { name: 'chat' });
    if (!quota.ok) return quota;

    // The user's own words are theirs: they are scanned for the log, and reach the model as typed.
    const patterns = command ? [] : sanitize(message, { pii: false }).sanitization.patterns_detected;
    if (patterns.length > 0) logger.warn({ requestId, patterns }, "the user's message looks like an injection");

    const said: UserMessage = { id: randomUUID(), role: 'user', text: message, command: command?.tool };
    const reply: Reply = { id: running.replyId, role: 'assistant', steps: [], status: 'running' };
    await store.append(conversationId, message, [said, reply]);
    const turn: Turn = {
      requestId,
      conversationId,
      caller,
      history: [...earlier, said, reply],
      reply,
      signal,
      gate: gate.openRequest({ caller, requestId, signal }),
      emit: running.events.push,
      save: () => store.update(conversationId, reply),
    };
    return ok(() => complete(turn, work.value).then(() => reply));
  }

  return {
    async send(request) {
      const { messageChars } = parts.limits;
      if (request.message.trim() === '') return fail('validation', 'The message is empty. Write something to send.');
      if (request.message.length > messageChars) {
        return fail('validation', `A message may have at most ${messageChars} characters. Shorten it.`);
      }
      return turns.start(request.caller, request.conversationId ?? randomUUID(), (running) => begin(request, running));
    },

    running: turns.find,

    async read(caller, conversationId) {
      const before = turns.find(caller, conversationId);
      const conversation = await parts.conversations(caller).get(conversationId);
      const turn = before ?? turns.find(caller, conversationId);
      const messages = conversation?.messages.filter(({ id }) => id !== turn?.replyId).map(settled) ?? [];
      return conversation && { ...conversation, messages, running: turn !== undefined };
    },

    close: turns.stopAll,
  };
}
