import { ok, type Result } from '../base/failure.ts';
import type { ChatModel } from './chat-model.ts';
import type { ModelSettings } from './model-settings.ts';

/** Gives the model that the settings name now. It stays the same one, with what it has learned, until they change. */
export function createModelInUse(
  settings: Pick<ModelSettings, 'current'>,
): () => Promise<Result<ChatModel | undefined>> {
  let kept: { madeFrom: string; model: ChatModel } | undefined;
  return async () => {
    const config = await settings.current();
    if (!config.ok) return config;
    if (!config.value) return ok(undefined);
    const { createChatModel } = await import('./chat-model.ts');
    const madeFrom = JSON.stringify(config.value);
    if (kept?.madeFrom !== madeFrom) kept = { madeFrom, model: createChatModel(config.value) };
    return ok(kept.model);
  };
}
