import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { until } from '@countersign/test/harness/until';
import { beforeAll, expect, it } from 'vitest';
import { drainOutbox, enqueue } from './outbox';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

it('delivers every message through several drains, and tries again one that fails', async () => {
  const ids = Array.from({ length: 120 }, (_, index) => `goal_${index}`);
  for (const id of ids) await enqueue(db, 'wake', { id, run: 0 });
  const delivered = new Set();
  const failures = [];
  const drain = () =>
    drainOutbox(
      db,
      async ({ goalId }) => {
        if (goalId === 'goal_7' && failures.length === 0) throw new Error('Temporal is down');
        delivered.add(goalId);
      },
      (error) => failures.push(error),
    );

  await Promise.all([drain(), drain()]);
  await until('the retry', async () => {
    await drain();
    return (await db.outbox.count()) === 0;
  });
  expect(failures).toHaveLength(1);
  expect(delivered).toEqual(new Set(ids));
});
