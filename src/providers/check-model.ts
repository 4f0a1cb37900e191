import { z } from 'zod';
import { fail, ok, type Result } from '../base/failure.ts';
import { createChatModel } from './chat-model.ts';
import { modelFailure, statusFailure } from './model-failure.ts';
import type { ModelConfig } from './model-settings.ts';

const modelList = z.object({ data: z.array(z.object({ id: z.string().max(200) })) });

async function listModels({ baseUrl, key }: Omit<ModelConfig, 'model'>): Promise<Result<string[]>> {
  try {
    const response = await fetch(`${baseUrl}/models`, {
      headers: key ? { authorization: `Bearer ${key}` } : {},
      signal: AbortSignal.timeout(10_000),
    });
    const list = modelList.safeParse(await response.json().catch(() => undefined));
    if (!response.ok) return statusFailure(response.status);
    if (list.success) return ok(list.data.data.map(({ id }) => id).sort());
    const message = 'That address does not answer like an OpenAI-compatible API. It usually ends in /v1.';
    return fail('tool_execution', message, { status: 502, retryable: false });
  } catch (error) {
    return modelFailure(error, 'connect', key);
  }
}

/** Lists the provider's models and, where one is named, asks it for a short reply. Some providers have no list. */
export async function checkModel(config: Omit<ModelConfig, 'model'> & { model?: string }): Promise<Result<string[]>> {
  const models = await listModels(config);
  if (!config.model) return models;
  const reply = await createChatModel({ ...config, model: config.model }, 60_000).stream({
    prompt: [{ role: 'user', content: [{ type: 'text', text: 'Reply with the one word: ready' }] }],
    signal: AbortSignal.timeout(120_000),
    onPart() {},
  });
  return reply.ok ? ok(models.ok ? models.value : []) : reply;
}
