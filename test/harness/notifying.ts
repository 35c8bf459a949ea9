import { createCourier } from '@countersign/activities/channels/courier';
import type { Post } from '@countersign/activities/channels/post';
import { applyDefinitions } from '@countersign/activities/definitions/change-definitions';
import { createSecrets } from '@countersign/activities/secrets/secrets';
import { createLog } from '@countersign/activities/service/log';
import { Definition } from '@countersign/workflows/protocol/definitions';
import { onTestFinished } from 'vitest';
import { freshDatabase } from './database';
import { callerWith } from './goal-at-gate';

export const hostileTitle = '<b>Fix</b> *it* & <!channel> @channel\r\nBcc: eve@example.com';

/** A database and what sends from it, with no worker, so that a test says when time passes. */
export async function notifying(env: Record<string, string>, timings = {}, shared = undefined) {
  const { db, drop } = shared ? { db: shared, drop() {} } : await freshDatabase();
  onTestFinished(() => drop());
  const secrets = createSecrets(env);
  const post: Post = {
    db,
    env,
    secrets,
    log: createLog('test', secrets, 'silent'),
    ownUrl: 'http://127.0.0.1:7000',
    timings: { firstRetryMs: 60_000, giveUpAfterMs: 86_400_000, timeoutMs: 20_000, ...timings },
  };
  const admin = await callerWith(db, 'admin', '*');

  /** Sends until nothing is due, as one worker would. */
  async function send() {
    let more = true;
    const courier = createCourier(post, () => {
      more = true;
    });
    while (more) {
      more = false;
      await courier.dispatch();
      await courier.idle();
    }
  }

  return {
    db,
    post,
    admin,
    send,
    apply: (...documents: object[]) =>
      applyDefinitions(admin, {
        definitions: documents.map((document) => Definition.parse(document)),
        dryRun: false,
      }),
    /** Lets every interval and backoff run out, and sends. */
    async later() {
      const data = { availableAt: new Date(0) };
      await db.lane.updateMany({ data });
      await db.delivery.updateMany({ data });
      await send();
    },
  };
}
