import { createGoogleGenerativeAI } from '@ai-sdk/google';
import type { ModelConfig } from '../model-settings.ts';
import { providerFetch } from '../request-json.ts';
import type { Wire } from './wire.ts';

/** The SDK sends signatures back, and marks the calls that have none so that they are accepted. */
export function createWire({ baseUrl, key = '', model: name }: ModelConfig): Wire {
  const model = createGoogleGenerativeAI({ baseURL: baseUrl, apiKey: key, fetch: providerFetch })(name);
  let showsThoughts = true;

  return {
    async open(request) {
      const providerOptions = showsThoughts ? { google: { thinkingConfig: { includeThoughts: true } } } : undefined;
      return (await model.doStream({ ...request, providerOptions })).stream;
    },
    adapt(complaint) {
      if (!showsThoughts || !/thinking|include_?thoughts/i.test(complaint)) return false;
      showsThoughts = false;
      return true;
    },
  };
}
