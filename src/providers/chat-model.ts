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
import { isPassing, providerFailure, type Refusal, refusalFailure, refusalOf, unreachable } from './refusal.ts';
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

/** `refusal` is set only while nothing has been passed on, so that asking again repeats nothing. */
type Attempt = Result<void> & { refusal?: Refusal };

const CONTENT = new Set(['text-delta', 'text-end', 'reasoning-delta', 'reasoning-end', 'tool-call']);

function loadWire({ provider }: ModelConfig): Promise<{ createWire(config: ModelConfig): Wire }> {
  if (provider === 'anthropic') return import('./wires/anthropic.ts');
  return provider === 'gemini' ? import('./wires/gemini.ts') : import('./wires/openai-compatible.ts');
}

function brokeOff(cause: unknown, key: string | undefined): Failed {
  return {
    ok: false,
    error: { ...unreachable('model', cause, key).error, message: "The model's reply broke off. Try again." },
  };
}

/** A stream that was cut between two events ends as quietly as a whole one, but gives no reason. */
function ending(reason: LanguageModelV3FinishReason | undefined, started: boolean): Result<void> {
  if (reason?.unified === 'content-filter' && !started) {
    return providerFailure('model', 'declined this under its content rules. Word it differently.', {
      retryable: false,
    });
  }
  return reason?.raw === undefined || reason.unified === 'error' ? brokeOff(reason, undefined) : ok(undefined);
}

export function createChatModel(config: ModelConfig, patience: Partial<typeof PATIENCE> = {}): ChatModel {
  const { silenceMs, retries, backoffMs, longestWaitMs } = { ...PATIENCE, ...patience };
  const mark = markOf(config);
  const loadedWire = lazy(async () => (await loadWire(config)).createWire(config));

  async function attempt(wire: Wire, { signal, onPart, ...options }: ModelRequest): Promise<Attempt> {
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
      const parts = await wire.open({ ...options, abortSignal: controller.signal });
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
      return connected ? brokeOff(error, config.key) : unreachable('model', error, config.key);
    } finally {
      clearTimeout(silence);
      signal.removeEventListener('abort', abort);
      abort();
    }
  }

  async function stream(request: ModelRequest): Promise<Result<void>> {
    const wire = await loadedWire();
    const prompt = ownHistory(request.prompt, mark);
    for (let retried = 0; ; ) {
      const { refusal, ...result } = await attempt(wire, { ...request, prompt });
      if (!refusal) return result;
      if ((refusal.status === 400 || refusal.status === 422) && wire.adapt(refusal.body)) continue;
      const wait = refusal.retryAfterMs ?? backoffMs * 2 ** retried * (1 + Math.random() / 4);
      if (!isPassing(refusal) || retried++ >= retries || wait > longestWaitMs) return result;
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
