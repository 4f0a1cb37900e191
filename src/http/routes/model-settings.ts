import { Hono } from 'hono';
import { z } from 'zod';
import type { App } from '../../app.ts';
import { checkModel } from '../../providers/check-model.ts';
import { PROVIDER_PRESETS } from '../../providers/presets.ts';
import { httpUrl } from '../../settings/fields.ts';
import type { ModelSettingsView } from '../api-types.ts';
import { ownerOnly } from '../authenticate.ts';
import { type Env, readBody, refuse } from '../context.ts';

const modelName = z.string().trim().max(200);
const connection = z.strictObject({
  provider: z.enum(PROVIDER_PRESETS.map(({ id }) => id)),
  baseUrl: httpUrl.refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'must not hold a user name or password'),
  key: z
    .string()
    .trim()
    .max(4096)
    .regex(/^[\x21-\x7e]*$/, 'holds a character that no key has')
    .optional(),
});
const testBody = connection.extend({ model: modelName.optional() });
const saveBody = connection.extend({ model: modelName.min(1, 'must not be blank') });

export function modelSettingsRoutes({ modelSettings }: App): Hono<Env> {
  async function view(): Promise<ModelSettingsView> {
    const stored = await modelSettings.current();
    const config = stored.ok ? stored.value : undefined;
    const current = config
      ? { provider: config.provider, baseUrl: config.baseUrl, model: config.model, hasKey: Boolean(config.key) }
      : null;
    return { current, locked: modelSettings.locked, providers: PROVIDER_PRESETS };
  }

  return new Hono<Env>()
    .use(ownerOnly)
    .get('/', async (c) => c.json(await view()))
    .put('/', async (c) => {
      const body = await readBody(c, saveBody);
      const saved = body.ok ? await modelSettings.save(body.value) : body;
      return saved.ok ? c.json(await view()) : refuse(c, saved);
    })
    .delete('/', async (c) => {
      const cleared = await modelSettings.clear();
      return cleared.ok ? c.json(await view()) : refuse(c, cleared);
    })
    .post('/test', async (c) => {
      const body = await readBody(c, testBody);
      const models = body.ok ? await checkModel(await modelSettings.withKey(body.value)) : body;
      return models.ok ? c.json({ models: models.value }) : refuse(c, models);
    });
}
