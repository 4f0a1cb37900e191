import { onTestFinished } from 'vitest';
import { startScriptedModel } from './scripted-model.ts';
import { startServerProcess } from './server-process.ts';
import { testCli } from './test-cli.ts';
import { databaseUrlFor } from './test-database.ts';
import { createClient } from './test-server.ts';

/** A data folder with an owner, and the settings for servers on it. */
export async function prepareInstallation(settings: Record<string, string> = {}) {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const { run, cwd } = testCli();
  const token = (await run(['token', 'create'])).stdout.trim();
  const url = await databaseUrlFor(cwd);
  const env = {
    ...(url && { POSTERN_DATABASE_URL: url }),
    POSTERN_DATA_DIR: cwd,
    POSTERN_MODEL_URL: model.baseUrl,
    POSTERN_MODEL: 'scripted',
    ...settings,
  };
  async function start(nodeFlags?: string[]) {
    const server = await startServerProcess(env, nodeFlags);
    return { ...server, owner: createClient(server.url, token) };
  }
  return { model, start };
}
