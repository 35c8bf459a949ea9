import { createSecrets } from '@countersign/activities/secrets/secrets';
import { handleRest } from '@countersign/console/server/rest/handle-rest';
import type { Database } from '@countersign/prisma/client';

export const origin = 'http://127.0.0.1:4000';

/** The console's REST handler on that database, with no server. `logged` has its unexpected errors. */
export function consoleInProcess(db: Database) {
  const logged: unknown[] = [];
  const log = { error: (entry) => logged.push(entry), warn: () => {}, info: () => {} };
  globalThis.countersignService = { db, startUrl: origin, secrets: createSecrets({}), log };

  async function send(method: string, path: string, { token, body, headers } = {}) {
    const response = await handleRest(
      new Request(`${origin}/api/v1${path}`, {
        method,
        body: typeof body === 'object' ? JSON.stringify(body) : body,
        headers: {
          'content-type': 'application/json',
          ...(token && { authorization: `Bearer ${token}` }),
          ...headers,
        },
      }),
    );
    return { status: response.status, headers: response.headers, body: await response.json() };
  }
  return { send, logged };
}
