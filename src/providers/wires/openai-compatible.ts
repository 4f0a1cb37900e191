import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { JSONObject, LanguageModelV3Message, LanguageModelV3StreamPart } from '@ai-sdk/provider';
import type { ModelConfig } from '../model-settings.ts';
import { providerFetch } from '../request-json.ts';
import { type ReasoningNotes, repairStream } from './repair-stream.ts';
import type { Wire } from './wire.ts';

/** The key under which this format's data is stored with a message. */
const KEY = 'compatible';

/** Gemini takes this in place of a signature, on a call that it did not make. */
const UNSIGNED = 'skip_thought_signature_validator';

/** Each quirk, with the complaint by which a server that was not known to have it shows that it does. */
const COMPLAINTS = {
  wantsReasoning: /reasoning_content/,
  refusesReasoning: /reasoning/,
  wantsSignatures: /thought.?signature/i,
  refusesUsageOption: /stream_options|include_usage/,
  wantsCompletionTokens: /max_completion_tokens/,
};

type Quirk = keyof typeof COMPLAINTS;

function knownQuirks({ provider, model, baseUrl }: ModelConfig): Set<Quirk> {
  const quirks = new Set<Quirk>();
  if (provider === 'deepseek' || (provider === 'custom' && model.startsWith('deepseek-'))) quirks.add('wantsReasoning');
  if (provider === 'openai') quirks.add('wantsCompletionTokens');
  if (new URL(baseUrl).hostname.endsWith('.googleapis.com')) quirks.add('wantsSignatures');
  return quirks;
}

/** Puts reasoning back in the field that it came in, and each signature on its call. */
function toWire(message: LanguageModelV3Message, quirks: ReadonlySet<Quirk>): LanguageModelV3Message {
  if (message.role !== 'assistant') return message;
  const fields: JSONObject = quirks.has('wantsReasoning') ? { reasoning_content: '' } : {};
  const firstCall = message.content.find(({ type }) => type === 'tool-call');
  const content = message.content.flatMap((part): typeof message.content => {
    const { field = 'reasoning_content', details, thoughtSignature } = part.providerOptions?.[KEY] ?? {};
    if (details) fields.reasoning_details = details;
    if (part.type === 'reasoning') {
      fields[String(field)] = `${fields[String(field)] ?? ''}${part.text}`;
      return [];
    }
    const signature = thoughtSignature ?? (part === firstCall && quirks.has('wantsSignatures') ? UNSIGNED : undefined);
    return [{ ...part, providerOptions: { google: { thoughtSignature: signature } } }];
  });
  return { ...message, content, providerOptions: { openaiCompatible: quirks.has('refusesReasoning') ? {} : fields } };
}

async function* withNotes(
  parts: AsyncIterable<LanguageModelV3StreamPart>,
  notes: ReasoningNotes,
): AsyncIterable<LanguageModelV3StreamPart> {
  for await (const part of parts) {
    if (part.type === 'reasoning-end') yield { ...part, providerMetadata: { [KEY]: { field: notes.field } } };
    else if (part.type === 'tool-call' && notes.details.length > 0) {
      yield {
        ...part,
        providerMetadata: { [KEY]: { ...part.providerMetadata?.[KEY], details: notes.details.splice(0) } },
      };
    } else yield part;
  }
}

export function createWire(config: ModelConfig): Wire {
  const quirks = knownQuirks(config);

  function modelFor(notes: ReasoningNotes) {
    return createOpenAICompatible({
      name: KEY,
      baseURL: config.baseUrl,
      apiKey: config.key,
      includeUsage: !quirks.has('refusesUsageOption'),
      transformRequestBody: ({ max_tokens: maxTokens, ...body }) => ({
        ...body,
        [quirks.has('wantsCompletionTokens') ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
        // Without it, Z.ai is silent while it writes a call's arguments.
        ...(config.provider === 'zai' && body.tools && { tool_stream: true }),
      }),
      async fetch(input, init) {
        const response = await providerFetch(input, init);
        if (!response.ok || !response.body) return response;
        const isJson = response.headers.get('content-type')?.startsWith('application/json') ?? false;
        return new Response(response.body.pipeThrough(repairStream(notes, isJson)), response);
      },
    }).chatModel(config.model);
  }

  return {
    async open({ prompt, ...request }) {
      const notes: ReasoningNotes = { field: 'reasoning_content', details: [] };
      const { stream } = await modelFor(notes).doStream({
        ...request,
        prompt: prompt.map((message) => toWire(message, quirks)),
      });
      return withNotes(stream, notes);
    },
    adapt(complaint) {
      const shown = (Object.keys(COMPLAINTS) as Quirk[]).find(
        (quirk) => !quirks.has(quirk) && COMPLAINTS[quirk].test(complaint),
      );
      if (shown) quirks.add(shown);
      return shown !== undefined;
    },
  };
}
