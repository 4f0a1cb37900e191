import { randomUUID } from 'node:crypto';
import { Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { cors } from 'hono/cors';
import { z } from 'zod';
import type { App } from '../app.ts';
import { fail, unexpected } from '../base/failure.ts';
import type { TelegramBot } from '../telegram/bot.ts';
import { authenticate } from './authenticate.ts';
import { limitBodies, limitRequests, limitStreams } from './capacity.ts';
import { type Env, refuse } from './context.ts';
import { about } from './describe-route.ts';
import { openApi } from './openapi.ts';
import { checkOrigin } from './origin-check.ts';
import { accountRoutes } from './routes/account.ts';
import { adminRoutes } from './routes/admin.ts';
import { approvalRoutes, grantRoutes } from './routes/approvals.ts';
import { artifactFrameRoutes } from './routes/artifact-frame.ts';
import { artifactRoutes } from './routes/artifacts.ts';
import { auditRoutes } from './routes/audit.ts';
import { authRoutes } from './routes/auth.ts';
import { chatRoutes } from './routes/chat.ts';
import { conversationRoutes } from './routes/conversations.ts';
import { imageRoutes } from './routes/images.ts';
import { jobRoutes } from './routes/jobs.ts';
import { mcpRoutes } from './routes/mcp.ts';
import { memoryRoutes } from './routes/memories.ts';
import { modelSettingsRoutes } from './routes/model-settings.ts';
import { operationsRoutes } from './routes/operations.ts';
import { imageSettingsRoutes, searchSettingsRoutes } from './routes/provider-settings.ts';
import { quotaRoutes } from './routes/quota.ts';
import { sessionRoutes } from './routes/session.ts';
import { telegramRoutes, telegramWebhook } from './routes/telegram.ts';
import { tokenRoutes } from './routes/tokens.ts';
import { toolRoutes } from './routes/tools.ts';
import { uiRoutes } from './routes/ui.ts';
import { userDataRoutes } from './routes/user-data.ts';
import { securityHeaders } from './security-headers.ts';

/** A message may carry files, in base64. */
const MAX_BODY_MB = { '/chat': 16, '/mcp': 2, '/api/*': 2 };
const EXPOSED_HEADERS = [
  'X-Conversation-Id',
  'X-Request-Id',
  'Retry-After',
  'X-RateLimit-Limit',
  'X-RateLimit-Remaining',
  'X-RateLimit-Reset',
];

function logRequests({ logger }: App): MiddlewareHandler<Env> {
  return async (c, next) => {
    const requestId = randomUUID();
    const started = performance.now();
    c.set('requestId', requestId);
    await next();
    c.res.headers.set('X-Request-Id', requestId);
    const { failure } = c.var;
    const { method, path } = c.req;
    const fields = { requestId, method, path, status: c.res.status, ms: Math.round(performance.now() - started) };
    if (!failure) logger.debug(fields, 'request');
    else
      logger[failure.status >= 500 ? 'error' : 'info'](
        { ...fields, why: failure.message, cause: failure.cause },
        'request refused',
      );
  };
}

export function createHttpApp(app: App, bot?: TelegramBot): Hono<Env> {
  const { settings } = app;
  const http = new Hono<Env>();

  http.use(logRequests(app), securityHeaders(settings));
  http.route('/', operationsRoutes(app));
  http.use(limitRequests(settings.limits), checkOrigin(settings));
  if (settings.corsOrigins.length > 0) {
    http.use(cors({ origin: settings.corsOrigins, credentials: true, exposeHeaders: EXPOSED_HEADERS }));
  }

  http.route('/', authRoutes(app));
  http.route('/', telegramWebhook(app, bot));
  const inFlight = limitBodies();
  for (const [path, megabytes] of Object.entries(MAX_BODY_MB)) {
    const tooLarge = fail('validation', `The body is larger than ${megabytes} MB. Send less.`, { status: 413 });
    const maxSize = megabytes << 20;
    http.use(path, authenticate(app), inFlight(maxSize), bodyLimit({ maxSize, onError: (c) => refuse(c, tooLarge) }));
  }
  const streams = limitStreams(settings.limits);
  for (const path of ['/chat', '/api/conversations/:id/stream', '/api/conversations/:id/regenerate'])
    http.use(path, streams);
  http.route('/chat', chatRoutes(app));
  http.route('/mcp', mcpRoutes(app));
  http.route('/api', sessionRoutes(app));
  http.route('/api', userDataRoutes(app));
  http.route('/api/account', accountRoutes(app));
  http.route('/api/tokens', tokenRoutes(app));
  http.route('/api/quota', quotaRoutes(app));
  http.route('/api/admin', adminRoutes(app));
  http.route('/api/conversations', conversationRoutes(app));
  http.route('/api/tools', toolRoutes(app));
  http.route('/api/approvals', approvalRoutes(app));
  http.route('/api/memories', memoryRoutes(app));
  http.route('/api/jobs', jobRoutes(app));
  http.route('/api/artifacts', artifactRoutes(app));
  http.route('/api/telegram', telegramRoutes(app, bot));
  http.route('/api/grants', grantRoutes(app));
  http.route('/api/audit', auditRoutes(app));
  http.route('/api/settings/model', modelSettingsRoutes(app));
  http.route('/api/settings/search', searchSettingsRoutes(app.services));
  http.route('/api/settings/image', imageSettingsRoutes(app.services));
  http.route('/api/images', imageRoutes(app.services));
  http.get('/api/openapi.json', about('This description', { returns: z.looseObject({}) }), (c) =>
    c.json(openApi(http.routes, app.gate.toolsFor(c.var.caller))),
  );
  http.route('/', artifactFrameRoutes());
  http.route('/', uiRoutes());

  http.notFound((c) =>
    refuse(c, fail('validation', 'There is no such route. Check the method and path.', { status: 404 })),
  );
  http.onError((cause, c) => refuse(c, unexpected(cause)));
  return http;
}
