import { createAnthropic } from '@ai-sdk/anthropic';
import type { LanguageModelV3FunctionTool, LanguageModelV3Prompt } from '@ai-sdk/provider';
import type { ModelConfig } from '../model-settings.ts';
import { keepParts } from '../own-history.ts';
import { providerFetch } from '../request-json.ts';
import type { Wire } from './wire.ts';

/** These think only on a fixed budget, and then refuse a turn that starts with a call that they did not make. */
const NOT_ADAPTIVE = /^claude-(?:3|[a-z]+-4(?:-[015])?(?:-\d{8})?$)/;

/** The API wants tools declared whenever the history has calls. */
function toolsCalledIn(prompt: LanguageModelV3Prompt): LanguageModelV3FunctionTool[] {
  const names = prompt.flatMap(({ role, content }) =>
    role === 'assistant' ? content.flatMap((part) => (part.type === 'tool-call' ? part.toolName : [])) : [],
  );
  return [...new Set(names)].map((name) => ({ type: 'function', name, inputSchema: { type: 'object' } }));
}

export function createWire({ baseUrl, key = '', model: name }: ModelConfig): Wire<'refusesThinking'> {
  const model = createAnthropic({ baseURL: baseUrl, apiKey: key, fetch: providerFetch })(name);

  return {
    known: NOT_ADAPTIVE.test(name) ? ['refusesThinking'] : [],
    complaints: { refusesThinking: /thinking/i },
    oneOff: /messages\.\d/,
    async open({ prompt, tools, ...request }, quirks) {
      const thinks = !quirks.has('refusesThinking');
      // Only the current turn's thinking is needed, and older thinking was signed for a prompt that has since changed.
      const turnStart = prompt.findLastIndex(({ role }) => role === 'user');
      const declared = tools ?? toolsCalledIn(prompt);
      const { stream } = await model.doStream({
        ...request,
        prompt: keepParts(prompt, (part, at) =>
          part.type !== 'reasoning' || (thinks && at > turnStart) ? part : undefined,
        ),
        tools: declared,
        toolChoice: !tools && declared.length > 0 ? { type: 'none' } : undefined,
        providerOptions: thinks ? { anthropic: { thinking: { type: 'adaptive', display: 'summarized' } } } : undefined,
      });
      return stream;
    },
  };
}
