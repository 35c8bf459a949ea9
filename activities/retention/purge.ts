import type { Database } from '@countersign/prisma/client';
import { durationMs } from '@countersign/workflows/protocol/duration';
import { withGoal } from '../goals/lock-goal';
import { readStory, record } from '../ledger/chain';
import type { Dependencies } from '../service/dependencies';
import { readSettings } from '../settings/read-settings';
import { filesOfGoal } from './files-of-goal';
import { indexUses } from './index-uses';

const goalsAtOnce = 50;

interface Rule {
  retention: string;
  before: Date;
}

/** Purges each Goal whose last Receipt is older than the `retention` setting. Any worker may run it. */
export async function purgeExpired(
  { db, log }: Pick<Dependencies, 'db' | 'log'>,
  nowMs: number,
  signal?: AbortSignal,
): Promise<void> {
  const { retention } = await readSettings(db);
  if (!retention) return;
  const rule = { retention, before: new Date(nowMs - durationMs(retention)) };
  for (let after = ''; ; ) {
    const due = await db.goal.findMany({
      where: { purgedAt: null, closedAt: { lt: rule.before }, id: { gt: after } },
      select: { id: true },
      orderBy: { id: 'asc' },
      take: goalsAtOnce,
    });
    if (due.length === 0) return;
    await indexUses(db, signal);
    for (const { id } of due) {
      await purgeGoal(db, id, rule).catch((err) => log.warn({ err, id }, 'could not purge a Goal'));
      after = id;
    }
  }
}

function purgeGoal(db: Database, goalId: string, { retention, before }: Rule): Promise<void> {
  return withGoal(db, goalId, async (tx, goal) => {
    const isInUse =
      goal.status !== 'closed' ||
      (await tx.receipt.count({ where: { goalId, createdAt: { gte: before } } })) > 0 ||
      (await tx.trackedPullRequest.count({ where: { goalId } })) > 0;
    if (goal.purgedAt || isInUse) return;
    const files = await filesOfGoal(tx, goalId, await readStory(tx, goalId));
    await tx.goal.update({ where: { id: goalId }, data: { purgedAt: new Date() } });
    // Two Goals that share a file must not each leave it to the other.
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('countersign.purge'))`;
    await tx.blobUse.deleteMany({ where: { chain: goalId, digest: { in: files } } });
    // One that was stored again since may be about to be named.
    const gone = await tx.$queryRaw<{ digest: string }[]>`
      DELETE FROM "Blob" WHERE digest = ANY(${files}) AND "createdAt" < ${before}
        AND NOT EXISTS (SELECT FROM "BlobUse" WHERE "BlobUse".digest = "Blob".digest)
      RETURNING digest`;
    await tx.upload.deleteMany({ where: { digest: { in: gone.map(({ digest }) => digest) } } });
    await tx.turn.updateMany({ where: { goalId }, data: { activity: [] } });
    await record(tx, goalId, 0, { type: 'content.purged', content: { version: 1, retention } });
  });
}
