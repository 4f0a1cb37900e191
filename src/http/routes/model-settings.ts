import { Hono } from 'hono';
import { z } from 'zod';
import type { App } from '../../app.ts';
import { checkModel } from '../../providers/check-model.ts';
import { PROVIDER_PRESETS } from '../../providers/presets.ts';
import { httpUrl } from '../../settings/fields.ts';
import type { ModelSettingsView } from '../api-types.ts';
import { ownerOnly } from '../authenticate.ts';
import { type Env, refuse } from '../context.ts';
import { about, jsonBody } from '../describe-route.ts';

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

const modelsSchema = z.object({ models: z.array(z.string()) });
const viewSchema = z.object({
  current: z.object({ provider: z.string(), baseUrl: z.string(), model: z.string(), hasKey: z.boolean() }).nullable(),
  locked: z.boolean(),
  providers: z.array(z.object({ id: z.string(), label: z.string(), baseUrl: z.string(), needsKey: z.boolean() })),
}) satisfies z.ZodType<ModelSettingsView>;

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
    .get('/', about('Read the model set-up', { returns: viewSchema }), async (c) => c.json(await view()))
    .put('/', about('Set the model', { returns: viewSchema }), jsonBody(saveBody), async (c) => {
      const saved = await modelSettings.save(c.req.valid('json'));
      return saved.ok ? c.json(await view()) : refuse(c, saved);
    })
    .delete('/', about('Forget the model and its key', { returns: viewSchema }), async (c) => {
      const cleared = await modelSettings.clear();
      return cleared.ok ? c.json(await view()) : refuse(c, cleared);
    })
    .post(
      '/test',
      about('Test a connection and list its models', { returns: modelsSchema }),
      jsonBody(testBody),
      async (c) => {
        const models = await checkModel(await modelSettings.withKey(c.req.valid('json')));
        return models.ok ? c.json({ models: models.value }) : refuse(c, models);
      },
    );
}
