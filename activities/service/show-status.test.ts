import { listen } from '@countersign/prisma/listen';
import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { until } from '@countersign/test/harness/until';
import { expect, it, onTestFinished } from 'vitest';
import { drainOutbox } from '../outbox/outbox';
import { showStatus } from './show-status';

it('counts the workers that listen, what they could not deliver, and only your own gates', async () => {
  const { db, url, drop } = await freshDatabase();
  onTestFinished(drop);
  const { admin } = await goalAtGate(db);
  expect(await showStatus(admin)).toMatchObject({ workers: 0, undelivered: 0, open: 1 });
  expect(await showStatus(await callerWith(db, 'admin', 'other'))).toMatchObject({ open: 0 });

  const stop = new AbortController();
  const listening = listen(url, 'outbox', { onNotice() {}, onConnect() {} }, stop.signal);
  await until('a worker', async () => (await showStatus(admin)).workers === 1);
  stop.abort();
  await listening;
  await until('no worker', async () => (await showStatus(admin)).workers === 0);

  await until('a second failure', async () => {
    await drainOutbox(
      db,
      () => Promise.reject(new Error('Temporal is down')),
      () => {},
    );
    return (await showStatus(admin)).undelivered > 0;
  });
});
