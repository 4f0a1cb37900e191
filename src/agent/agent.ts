import { randomUUID } from 'node:crypto';
import type { Approval } from '../approvals/types.ts';
import type { Caller } from '../base/caller.ts';
import { fail, ok, type Result } from '../base/failure.ts';
import type { Logger } from '../base/logger.ts';
import { type Conversation, type Conversations, noSuchConversation } from '../conversations/conversations.ts';
import { type Message, type Reply, type ToolPart, toolPartsOf, type UserMessage } from '../conversations/message.ts';
import type { Limits } from '../gate/limits.ts';
import type { Meter } from '../gate/meter.ts';
import type { ApproverOptions } from '../gate/stored-approver.ts';
import type { Approver, Gate } from '../gate/types.ts';
import type { ChatModel } from '../providers/chat-model.ts';
import { sanitize } from '../sanitize/index.ts';
import { NOT_FOR_MODELS } from '../tools/catalog.ts';
import { newCall } from './call-tool.ts';
import { parseCommand } from './commands.ts';
import { completeTurn } from './complete-turn.ts';
import { runCall, runLoop } from './loop.ts';
import { type Mode, readModeHint } from './mode-hint.ts';
import { ledgerOf } from './provenance.ts';
import { createRunningTurns, type RunningTurn } from './running-turns.ts';
import { systemPrompt } from './system-prompt.ts';
import type { Turn, Work } from './turn.ts';

export interface AgentParts {
  gate: Gate;
  meter: Meter;
  limits: Limits;
  logger: Logger;
  conversations(caller: Caller): Conversations;
  approver(options: ApproverOptions): Approver;
  model(): Promise<Result<ChatModel | undefined>>;
}

interface Requester {
  caller: Caller;
  requestId: string;
}

export interface ChatRequest extends Requester {
  message: string;
  conversationId?: string;
  modeHint?: unknown;
}

export interface Agent {
  /** Stores the message and starts the reply, which goes on whether or not anyone follows it. */
  send(request: ChatRequest): Promise<Result<RunningTurn>>;
  /** Goes on with a reply that a restart cut off while it waited for this approval. Otherwise does nothing. */
  resume(request: Requester & { approval: Approval }): Promise<void>;
  running(caller: Caller, conversationId: string): RunningTurn | undefined;
  /** The conversation without the reply that is being made, if one is. */
  read(caller: Caller, conversationId: string): Promise<(Conversation & { running: boolean }) | undefined>;
  /** Stops every turn and waits until each is stored. */
  close(): Promise<void>;
}

/** What a turn starts from. */
interface Opening {
  earlier: readonly Message[];
  said?: UserMessage;
  work: Work;
}

/** A reply that is stored as running, with no turn behind it, was cut off by a crash. */
function settled(message: Message): Message {
  return message.role === 'assistant' && message.status === 'running' ? { ...message, status: 'interrupted' } : message;
}

export function createAgent(parts: AgentParts): Agent {
  const { gate, logger } = parts;
  const turns = createRunningTurns();

  async function modelWork(mode: Mode, first?: ToolPart): Promise<Result<Work>> {
    const found = await parts.model();
    if (!found.ok) return found;
    const model = found.value;
    if (!model) {
      const next = 'The owner can set one in the settings; /fetch URL and /sanitize TEXT work without one.';
      return fail('validation', `No model is set up yet. ${next}`);
    }
    return ok(async (turn) => {
      if (first) await runCall(turn, first);
      const tools = turn.tools.filter(({ name }) => !NOT_FOR_MODELS.has(name));
      return runLoop(turn, { model, tools, system: systemPrompt(mode) });
    });
  }

  async function open({ caller, requestId }: Requester, running: RunningTurn, { earlier, said, work }: Opening) {
    const { conversationId, signal } = running;
    const store = parts.conversations(caller);
    const reply: Reply = { id: running.replyId, role: 'assistant', steps: [], status: 'running' };
    const added = said ? [said, reply] : [reply];
    const history = [...earlier, ...added];
    const tools = gate.toolsFor(caller);
    const ledger = ledgerOf(history, tools);
    const refused = new Set<string>();
    await store.append(conversationId, said?.text ?? '', added);
    const turn: Turn = {
      requestId,
      conversationId,
      caller,
      history,
      reply,
      signal,
      tools,
      ledger,
      // The user wrote a command's arguments, whatever the conversation has read.
      gate: gate.openRequest({
        caller,
        requestId,
        signal,
        conversationId,
        ledger: said?.command ? undefined : ledger,
        labelsResults: false,
      }),
      approver: (options) => parts.approver({ ...options, wait: true, conversationId, refused }),
      emit: running.events.push,
      save: () => store.update(conversationId, reply),
    };
    return ok(() => completeTurn(turn, work, logger));
  }

  async function openingFor(request: ChatRequest): Promise<Result<Opening>> {
    const { caller, requestId, message, conversationId } = request;
    const earlier =
      conversationId === undefined ? [] : (await parts.conversations(caller).get(conversationId))?.messages;
    if (!earlier) return noSuchConversation();
    const mode = readModeHint(request.modeHint, logger, requestId);
    const command = parseCommand(message);
    const work = command
      ? ok<Work>((turn) => runCall(turn, newCall(command.tool, command.input)))
      : await modelWork(mode);
    if (!work.ok) return work;
    const quota = await parts.meter.take(caller, { name: 'chat' });
    if (!quota.ok) return quota;

    // The user's own words are theirs: they are scanned for the log, and reach the model as typed.
    const patterns = command ? [] : sanitize(message, { pii: false }).sanitization.patterns_detected;
    if (patterns.length > 0) logger.warn({ requestId, patterns }, "the user's message looks like an injection");
    return ok({
      earlier,
      work: work.value,
      said: { id: randomUUID(), role: 'user', text: message, command: command?.tool },
    });
  }

  return {
    async send(request) {
      const { messageChars } = parts.limits;
      if (request.message.trim() === '') return fail('validation', 'The message is empty. Write something to send.');
      if (request.message.length > messageChars) {
        return fail('validation', `A message may have at most ${messageChars} characters. Shorten it.`);
      }
      return turns.start(request.caller, request.conversationId ?? randomUUID(), async (running) => {
        const opening = await openingFor(request);
        return opening.ok ? open(request, running, opening.value) : opening;
      });
    },

    async resume(request) {
      const { caller, approval } = request;
      if (approval.conversationId === null) return;
      await turns.start(caller, approval.conversationId, async (running) => {
        const earlier = (await parts.conversations(caller).get(running.conversationId))?.messages ?? [];
        const waited = toolPartsOf(earlier.slice(-1)).find(({ approvalId, ran }) => approvalId === approval.id && !ran);
        if (!waited) return noSuchConversation();
        const work = await modelWork('auto', {
          ...newCall(waited.name, waited.input),
          providerData: waited.providerData,
        });
        return work.ok ? open(request, running, { earlier, work: work.value }) : work;
      });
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
