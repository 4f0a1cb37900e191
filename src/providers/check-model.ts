import { z } from 'zod';
import { ok, type Result } from '../base/failure.ts';
import { createChatModel } from './chat-model.ts';
import type { Connection } from './provider-settings.ts';
import { bearer, requestJson } from './request-json.ts';

const name = z.string().max(200);

/** These list speech, image and embedding models among those that chat. */
const CANNOT_CHAT = /embed|whisper|tts|dall-e|moderation|transcribe|realtime|-image|imagen|sora/;

const openAiList = z
  .object({ data: z.array(z.object({ id: name })).nullable() })
  .transform(({ data }) => (data ?? []).map(({ id }) => id));

const geminiList = z
  .object({ models: z.array(z.object({ name, supportedGenerationMethods: z.array(z.string()).optional() })) })
  .transform(({ models }) =>
    models
      .filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
      .map((model) => model.name.replace(/^models\//, '')),
  );

function listing({ provider, key = '' }: Connection): {
  query: string;
  headers: Record<string, string>;
  answer: z.ZodType<string[]>;
} {
  if (provider === 'gemini') return { query: '?pageSize=1000', headers: { 'x-goog-api-key': key }, answer: geminiList };
  if (provider !== 'anthropic') return { query: '', headers: bearer(key), answer: openAiList };
  return { query: '?limit=1000', headers: { 'x-api-key': key, 'anthropic-version': '2023-06-01' }, answer: openAiList };
}

/** The provider's chat models, by name. */
export async function listModels(connection: Connection): Promise<Result<string[]>> {
  const { query, ...request } = listing(connection);
  const url = `${connection.baseUrl}/models${query}`;
  const names = await requestJson({
    ...request,
    kind: 'model',
    url,
    key: connection.key,
    signal: AbortSignal.timeout(10_000),
  });
  return names.ok ? ok([...new Set(names.value)].filter((id) => !CANNOT_CHAT.test(id)).sort()) : names;
}

/** Lists the provider's models and, where one is named, asks it for a short reply. Some providers have no list. */
export async function checkModel(config: Connection): Promise<Result<string[]>> {
  const models = await listModels(config);
  if (!config.model) return models;
  const reply = await createChatModel({ ...config, model: config.model }, { silenceMs: 60_000, retries: 0 }).stream({
    prompt: [{ role: 'user', content: [{ type: 'text', text: 'Reply with the one word: ready' }] }],
    signal: AbortSignal.timeout(120_000),
    onPart() {},
  });
  return reply.ok ? ok(models.ok ? models.value : []) : reply;
}
