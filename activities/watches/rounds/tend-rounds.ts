import type { Database } from '@countersign/prisma/client';
import { enqueueRound } from '../../outbox/outbox';
import { pauseOfPipeline } from '../../pause/paused';
import { askRound, UNCLOSED } from './ask-round';
import { withWatch } from './lock-watch';
import { firstInLine } from './open-round';

export const TEND_EVERY_MS = 5000;

const pageSize = 200;

/** Asks for the Rounds that are due, and starts those that a pause held or whose workflow is gone. */
export async function tendRounds(db: Database): Promise<void> {
  const now = new Date();
  for (const { id } of await db.watch.findMany({
    where: { dueAt: { lte: now } },
    take: pageSize,
  })) {
    await withWatch(db, id, async (tx, { project, name, dueAt }) => {
      if (!dueAt || dueAt > now) return;
      await tx.watch.update({ where: { id }, data: { dueAt: null } });
      if ((await tx.definition.count({ where: { project, kind: 'watch', name } })) === 0) return;
      await askRound(tx, { project, name, trigger: 'schedule', key: `due/${dueAt.toISOString()}` });
    });
  }
  const askedAt = { lt: new Date(now.getTime() - TEND_EVERY_MS) };
  for (const round of await db.round.findMany({ where: { stage: { in: UNCLOSED }, askedAt } })) {
    const { id, watchId, project, name } = round;
    const waits =
      watchId &&
      !round.dryRun &&
      round.stage === 'queued' &&
      ((await pauseOfPipeline(db, { kind: 'watch', project, name })) ||
        (await firstInLine(db, watchId))?.id !== id);
    // While Temporal is down, one message for each is enough.
    if (
      waits ||
      (await db.outbox.count({ where: { message: { path: ['roundId'], equals: id } } })) > 0
    )
      continue;
    await enqueueRound(db, id);
  }
}
