import { once } from 'node:events';
import { createServer } from 'node:http';
import type { Database } from '@countersign/prisma/client';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { createMetrics } from './metrics';
import { addObserver } from './observe';

export interface Monitored {
  db: Database;
  env: NodeJS.ProcessEnv;
  /** Whether it can do its work now, by what that needs. */
  readiness(): Promise<Record<string, boolean>>;
}

/** Health, readiness and metrics, on a port of their own, since they ask for no sign-in. */
export async function serveProbes({ db, env, readiness }: Monitored): Promise<void> {
  const metrics = createMetrics(db);
  addObserver(metrics.observer);

  async function answer(path: string): Promise<[status: number, body: object | string]> {
    if (path === '/metrics') return [200, await metrics.text()];
    if (path === '/health') return [200, { alive: true }];
    if (path !== '/ready') return [404, { error: 'Ask for /health, /ready or /metrics.' }];
    const checks = await readiness();
    const ready = Object.values(checks).every(Boolean);
    return [ready ? 200 : 503, { ready, ...checks }];
  }

  const server = createServer((request, response) => {
    answer(request.url?.split('?')[0] ?? '').then(
      ([status, body]) => {
        const isText = typeof body === 'string';
        response.writeHead(status, {
          'content-type': isText ? metrics.contentType : 'application/json',
        });
        response.end(isText ? body : JSON.stringify(body));
      },
      () => response.writeHead(500).end(),
    );
  });
  const [host, port] = [env.COUNTERSIGN_MONITOR_HOST || '127.0.0.1', env.COUNTERSIGN_MONITOR_PORT];
  try {
    await once(server.listen(Number(port), host).unref(), 'listening');
  } catch (error) {
    throw new CountersignError(
      'refused',
      `Cannot serve health and metrics at ${host}:${port} (${messageOf(error)}). Choose another port.`,
    );
  }
}
