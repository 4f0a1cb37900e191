import type { Hono } from 'hono';
import { z } from 'zod';
import type { App } from '../../app.ts';
import { checkModel, listModels } from '../../providers/check-model.ts';
import { required } from '../../providers/provider-settings.ts';
import { type Env, refuse } from '../context.ts';
import { about, jsonBody } from '../describe-route.ts';
import { answerWithView, connectionBody, modelName, providerRoutes, viewSchema } from './provider-settings.ts';

const model = modelName.min(1, 'must not be blank');
const connection = connectionBody('model').extend({ contextTokens: z.int().min(1024).max(10_000_000).optional() });
const returns = z.object({ models: z.array(z.string()) });

export function modelSettingsRoutes({ modelSettings }: App): Hono<Env> {
  return providerRoutes('model', modelSettings, connection.extend({ model }))
    .patch(
      '/',
      about("Switch to another of the provider's models", { returns: viewSchema }),
      jsonBody(z.strictObject({ model })),
      async (c) => answerWithView(c, 'model', modelSettings, await modelSettings.pick(c.req.valid('json').model)),
    )
    .get(
      '/models',
      about("List the provider's models, or only the one in use if it has no list", { returns }),
      async (c) => {
        const config = await required(modelSettings, 'model');
        if (!config.ok) return c.json({ models: [] });
        const listed = await listModels(config.value);
        return c.json({ models: [...new Set([config.value.model, ...(listed.ok ? listed.value : [])])].sort() });
      },
    )
    .post(
      '/test',
      about('Test a connection and list its models', { returns }),
      jsonBody(connection.extend({ model: modelName.optional() })),
      async (c) => {
        const models = await checkModel(await modelSettings.withKey(c.req.valid('json')));
        return models.ok ? c.json({ models: models.value }) : refuse(c, models);
      },
    );
}
