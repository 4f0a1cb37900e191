import { setTimeout as sleep } from 'node:timers/promises';
import type {
  LanguageModelV3CallOptions,
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
} from '@ai-sdk/provider';
import { type Failed, fail, ok, type Result, unexpected } from '../base/failure.ts';
import { lazy } from '../base/lazy.ts';
import { describeDuration } from '../base/text.ts';
import { untilAborted } from '../web/deadline.ts';
import type { ModelConfig } from './model-settings.ts';
import { createMarker, markOf, ownHistory } from './own-history.ts';
import { DEFAULT_CONTEXT_TOKENS, MODEL_PRESETS, presetOf } from './presets.ts';
import {
  isPassing,
  providerFailure,
  type Refusal,
  refusalFailure,
  refusalOf,
  unreachable,
  wasDropped,
} from './refusal.ts';
import type { Wire } from './wires/wire.ts';

export interface ModelRequest extends Pick<LanguageModelV3CallOptions, 'prompt' | 'tools' | 'maxOutputTokens'> {
  signal: AbortSignal;
  onPart(part: LanguageModelV3StreamPart): void;
}

export interface ChatModel {
  name: string;
  /** How much it can read and write in one request. */
  contextTokens: number;
  /** Resolves when the reply has ended, broken off or been aborted. Never rejects. */
  stream(request: ModelRequest): Promise<Result<void>>;
}

const PATIENCE = {
  /** Long enough for a local model to load and read a long prompt. */
  silenceMs: 240_000,
  retries: 3,
  /** Doubles with each retry. */
  backoffMs: 500,
  /** A provider that asks for a longer wait is not waited for. */
  longestWaitMs: 60_000,
};

/** `refusal` and `dropped` are set only while nothing has been passed on, so that asking again repeats nothing. */
type Attempt = Result<void> & { refusal?: Refusal; dropped?: boolean };

const CONTENT = new Set(['text-delta', 'text-end', 'reasoning-delta', 'reasoning-end', 'tool-call']);

function loadWire({ provider }: ModelConfig): Promise<{ createWire(config: ModelConfig): Wire }> {
  if (provider === 'anthropic') return import('./wires/anthropic.ts');
  return provider === 'gemini' ? import('./wires/gemini.ts') : import('./wires/openai-compatible.ts');
}

function brokeOff(cause: unknown, key: string | undefined): Failed {
  const { error } = providerFailure('model', '', { cause, key });
  return { ok: false, error: { ...error, message: "The model's reply broke off. Try again." } };
}

/** A stream that was cut between two events ends as quietly as a whole one, but gives no reason. */
function ending(reason: LanguageModelV3FinishReason | undefined, started: boolean): Result<void> {
  if (reason?.unified === 'content-filter' && !started) {
    return providerFailure('model', 'declined this under its content rules. Word it differently.', {
      retryable: false,
    });
  }
  if (reason?.raw === undefined && !started) {
    return providerFailure('model', 'sent no reply. Check its address, or try again.', { cause: reason });
  }
  return reason?.raw === undefined || reason.unified === 'error' ? brokeOff(reason, undefined) : ok(undefined);
}

/** The quirk that a refusal shows, unless the request already made allowance for it. */
function quirkShownBy(
  { status, body }: Refusal,
  { complaints }: Wire,
  quirks: ReadonlySet<string>,
): string | undefined {
  if (status !== 400 && status !== 422) return undefined;
  return Object.entries(complaints).find(([quirk, words]) => !quirks.has(quirk) && words.test(body))?.[0];
}

/** Keep it for as long as its settings hold: it learns its server's quirks, each at the cost of a refused request. */
export function createChatModel(config: ModelConfig, patience: Partial<typeof PATIENCE> = {}): ChatModel {
  const { silenceMs, retries, backoffMs, longestWaitMs } = { ...PATIENCE, ...patience };
  const mark = markOf(config);
  const loadedWire = lazy(async () => (await loadWire(config)).createWire(config));
  const learned = new Set<string>();

  async function attempt(
    wire: Wire,
    quirks: ReadonlySet<string>,
    { signal, onPart, ...options }: ModelRequest,
  ): Promise<Attempt> {
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    const silence = setTimeout(abort, silenceMs);
    const marked = createMarker(mark);
    signal.addEventListener('abort', abort);
    let connected = false;
    let started = false;

    async function read(): Promise<Result<void>> {
      let reason: LanguageModelV3FinishReason | undefined;
      signal.throwIfAborted();
      const parts = await wire.open({ ...options, abortSignal: controller.signal }, quirks);
      connected = true;
      for await (const part of parts) {
        controller.signal.throwIfAborted();
        if (part.type === 'error') throw part.error;
        if (part.type === 'finish') reason = part.finishReason;
        started ||= CONTENT.has(part.type);
        silence.refresh();
        onPart(marked(part));
      }
      return ending(reason, started);
    }

    try {
      // A body that has fully arrived may never end once its request is aborted.
      return await untilAborted(read(), controller.signal);
    } catch (error) {
      if (controller.signal.aborted && !signal.aborted) {
        return fail('timeout', `The model sent nothing for ${describeDuration(silenceMs)}. Try again.`);
      }
      const refusal = started ? undefined : refusalOf(error);
      if (refusal) return { ...refusalFailure('model', refusal, config.key), refusal };
      const failed = connected ? brokeOff(error, config.key) : unreachable('model', error, config.key);
      return { ...failed, dropped: !started && !signal.aborted && wasDropped(error) };
    } finally {
      clearTimeout(silence);
      signal.removeEventListener('abort', abort);
      abort();
    }
  }

  async function stream(request: ModelRequest): Promise<Result<void>> {
    const wire = await loadedWire();
    const prompt = ownHistory(request.prompt, mark);
    const quirks = new Set([...wire.known, ...learned]);
    const guessed: string[] = [];
    for (let retried = 0; ; ) {
      const { refusal, dropped, ...result } = await attempt(wire, quirks, { ...request, prompt });
      // A complaint's words can mislead, so a guess is kept only once it has helped.
      if (result.ok) for (const quirk of guessed) learned.add(quirk);
      const quirk = refusal && quirkShownBy(refusal, wire, quirks);
      if (quirk) {
        quirks.add(quirk);
        if (!wire.oneOff?.test(refusal.body)) guessed.push(quirk);
        continue;
      }
      const wait = refusal?.retryAfterMs ?? backoffMs * 2 ** retried * (1 + Math.random() / 4);
      const mayPass = refusal ? isPassing(refusal) : dropped;
      if (!mayPass || retried++ >= retries || wait > longestWaitMs) return result;
      const stopped = await sleep(wait, false, { signal: request.signal }).catch(() => true);
      if (stopped) return result;
    }
  }

  return {
    name: config.model,
    contextTokens:
      config.contextTokens ?? presetOf(MODEL_PRESETS, config.provider)?.contextTokens ?? DEFAULT_CONTEXT_TOKENS,
    stream: (request) => stream(request).catch(unexpected),
  };
}
