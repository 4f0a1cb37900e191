import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModelV3CallOptions, LanguageModelV3StreamPart } from '@ai-sdk/provider';
import { fail, ok, type Result } from '../base/failure.ts';
import { describeDuration } from '../base/text.ts';
import { modelFailure } from './model-failure.ts';
import type { ModelConfig } from './model-settings.ts';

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

/** Long enough for a local model to load and read a long prompt. */
const SILENCE_MS = 240_000;

export function createChatModel(config: ModelConfig, silenceMs = SILENCE_MS): ChatModel {
  const provider = createOpenAICompatible({
    name: config.provider,
    baseURL: config.baseUrl,
    apiKey: config.key,
    includeUsage: true,
  });
  const model = provider.chatModel(config.model);

  return {
    name: config.model,
    contextTokens: config.contextTokens ?? 128_000,
    async stream({ signal, onPart, ...options }) {
      const controller = new AbortController();
      const abort = (): void => controller.abort();
      const silence = setTimeout(abort, silenceMs);
      signal.addEventListener('abort', abort);
      let phase: 'connect' | 'stream' = 'connect';
      try {
        signal.throwIfAborted();
        const { stream } = await model.doStream({ ...options, abortSignal: controller.signal });
        phase = 'stream';
        for await (const part of stream) {
          if (part.type === 'error') throw part.error;
          silence.refresh();
          onPart(part);
        }
        return ok(undefined);
      } catch (error) {
        if (controller.signal.aborted && !signal.aborted) {
          return fail('timeout', `The model sent nothing for ${describeDuration(silenceMs)}. Try again.`);
        }
        return modelFailure(error, phase, config.key);
      } finally {
        clearTimeout(silence);
        signal.removeEventListener('abort', abort);
        abort();
      }
    },
  };
}
