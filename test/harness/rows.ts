import { newId } from '@countersign/activities/service/ids';
import type { GoalRow, Transaction } from '@countersign/prisma/client';

/** A running Goal with $5 and an hour, and a new user as its requester unless one is given. */
export async function insertGoal(
  db: Transaction,
  overrides: Partial<GoalRow> = {},
): Promise<GoalRow> {
  const requesterId = overrides.requesterId ?? newId('user');
  await db.user.createMany({
    data: { id: requesterId, email: `${requesterId}@example.com`, name: 'Requester' },
    skipDuplicates: true,
  });
  return db.goal.create({
    data: {
      id: newId('goal'),
      project: 'default',
      title: 'A Goal for a test',
      local: true,
      limitMicroUsd: 5_000_000n,
      limitTimeMs: 3_600_000n,
      ...overrides,
      requesterId,
    },
  });
}
