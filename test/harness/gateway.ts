import { once } from 'node:events';
import { createServer as createHttpServer, type RequestListener } from 'node:http';
import { createServer, type Server } from 'node:net';
import { readSpend } from '@countersign/activities/budgets/spend';
import {
  createGateway,
  type GatewayDependencies,
} from '@countersign/activities/gateway/create-gateway';
import type { ModelAccess } from '@countersign/activities/gateway/gateway';
import { findGoal } from '@countersign/activities/goals/lock-goal';
import { createSecrets } from '@countersign/activities/secrets/secrets';
import { newId } from '@countersign/activities/service/ids';
import { createLog } from '@countersign/activities/service/log';
import type { Database } from '@countersign/prisma/client';
import type { Shortfall } from '@countersign/workflows/protocol/budget';
import { type ModelApi, Provider } from '@countersign/workflows/protocol/definitions';
import { onTestFinished } from 'vitest';
import { type Script, scriptedPrice, startScriptedModel } from './scripted-model';

// A gateway session on loopback, with no sandbox and no workflow. All of it ends with the test.

export const providerKey = 'dummy-provider-key/0123456789';

export interface SessionOptions extends Pick<GatewayDependencies, 'resolve'> {
  api?: ModelApi;
  /** The provider's. Left out, the session has no models. */
  url?: string;
  models?: Provider['models'];
  access?: Partial<ModelAccess>;
  usd?: number;
  tokens?: number;
  hosts?: string[];
  env?: NodeJS.ProcessEnv;
}

/** A Goal whose first turn is running its first attempt. */
export async function runningGoal(db: Database, budget: { usd?: number; tokens?: number } = {}) {
  const goalId = newId('goal');
  await db.goal.create({
    data: {
      id: goalId,
      project: 'default',
      title: 'Spend',
      local: false,
      limitMicroUsd: Math.round((budget.usd ?? 5) * 1e6),
      limitTokens: budget.tokens,
      limitTimeMs: 60_000,
      requester: { create: { id: newId('user'), email: `${goalId}@example.test`, name: 'Ada' } },
      turns: { create: { number: 1, agent: 'cheap', status: 'running', attempt: 1 } },
    },
  });
  return { goalId, turn: 1, attempt: 1 };
}

export async function openSession(db: Database, options: SessionOptions) {
  const { api = 'openai', url, models = { small: scriptedPrice }, hosts = [], env = {} } = options;
  const lease = options.access?.lease ?? (await runningGoal(db, options));
  const secrets = createSecrets({ KEY: providerKey });
  const log = createLog('gateway', secrets, 'error');
  const key = { env: 'KEY' };
  const provider =
    url && Provider.parse({ kind: 'provider', name: 'local', api, url, key, models });
  const activity: string[] = [];
  const shortfalls: Shortfall[] = [];
  const resolve = options.resolve ?? ((name) => Promise.reject(new Error(`${name} is unknown`)));
  const session = await createGateway({ db, secrets, log, env, resolve }).open({
    hosts,
    ...(provider && {
      models: { lease, agent: 'cheap', provider, model: 'small', ...options.access },
    }),
    onActivity: (line) => activity.push(line),
    onExhausted: (shortfall) => shortfalls.push(shortfall),
  });
  const gatewayUrl = await listen(createServer({ allowHalfOpen: true }, session.accept));
  onTestFinished(session.close);
  const modelUrl = session.modelUrl(gatewayUrl);
  const keyHeader = {
    openai: { authorization: `Bearer ${session.token}` },
    anthropic: { 'x-api-key': session.token },
    gemini: { 'x-goog-api-key': session.token },
  }[api];
  return {
    ...{ session, lease, gatewayUrl, modelUrl, activity, shortfalls },
    spend: async () => readSpend(db, await findGoal(db, lease.goalId)),
    reservations: () =>
      db.reservation.findMany({ where: { goalId: lease.goalId }, orderBy: { createdAt: 'asc' } }),
    post: (path: string, body: object | string, init: RequestInit = {}) =>
      fetch(modelUrl + path, {
        method: 'POST',
        headers: keyHeader,
        body: typeof body === 'string' ? body : JSON.stringify(body),
        ...init,
      }),
  };
}

/** A session in front of a scripted model. */
export async function withModel(db: Database, script: Script, options: SessionOptions = {}) {
  const model = await startScriptedModel(script);
  onTestFinished(model.stop);
  const url = model.urlFor(options.api ?? 'openai');
  return { model, ...(await openSession(db, { url, ...options })) };
}

export async function serve(listener: RequestListener) {
  const server = createHttpServer(listener);
  onTestFinished(() => server.closeAllConnections());
  const url = await listen(server);
  return { server, url, host: new URL(url).host, port: Number(new URL(url).port) };
}

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const address = server.address();
  return `http://127.0.0.1:${typeof address === 'object' ? address?.port : address}`;
}
