import type { BrowserContextOptions, Page } from 'playwright-core';
import type { Script, ScriptedReply } from '../support/scripted-model.ts';
import { startTestServer } from '../support/test-server.ts';
import { type Open, send } from './browser.ts';

const panelOf = (page: Page) => page.locator('.artifact-panel');

const previewOf = (page: Page) => panelOf(page).frameLocator('iframe').frameLocator('iframe');

const generation = (args: object, answer: string | ScriptedReply): Script[] => [
  { calls: [{ name: 'generate_artifact', args: { prompt: 'As asked', ...args } }] },
  typeof answer === 'string' ? { text: answer } : answer,
];

/** Opens the app as its owner. `make` asks for an artifact, which the model then writes as given. */
export async function openStudio(open: Open, options?: BrowserContextOptions) {
  const server = await startTestServer();
  const page = await open(await server.signInLink(), options);
  return {
    ...server,
    page,
    panel: panelOf(page),
    preview: previewOf(page),
    async make(args: object, answer: string | ScriptedReply) {
      server.model.script(...generation(args, answer));
      await send(page, 'Make it');
    },
  };
}
