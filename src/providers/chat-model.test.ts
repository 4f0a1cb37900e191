import { expect, it, onTestFinished } from 'vitest';
import { startScriptedModel } from '../../test/support/scripted-model.ts';
import { createChatModel } from './chat-model.ts';

it('gives up on a model that goes silent', async () => {
  const server = await startScriptedModel();
  onTestFinished(() => server.close());
  server.script({ pause: new Promise(() => {}) });
  const model = createChatModel({ provider: 'custom', baseUrl: server.baseUrl, model: 'scripted' }, 50);
  const result = await model.stream({ prompt: [], signal: new AbortController().signal, onPart() {} });
  expect(result).toMatchObject({ error: { type: 'timeout' } });
});
