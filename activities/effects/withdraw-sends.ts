import { sendsIn, tasksLeftOpen } from '@countersign/workflows/rules/sends';
import { closeGate } from '../gates/close-gate';
import { withGoal } from '../goals/lock-goal';
import { recordSetback } from '../goals/record-setback';
import { expireIfDue } from '../goals/stop-goal';
import { readStory } from '../ledger/chain';
import { remoteAgentIn } from '../packs/a2a/remote-agent';
import type { Dependencies } from '../service/dependencies';

/**
 * Call it when no turn of the Goal will go on: as a barrier closes, or the Goal does. It closes the
 * gates at which sends wait, and cancels the remote tasks that no turn saw to their end. If
 * the work `resumes`, the task of a paused turn runs on.
 */
export async function withdrawSends(
  needs: Pick<Dependencies, 'db' | 'env' | 'secrets'>,
  goalId: string,
  { resumes } = { resumes: false },
): Promise<void> {
  const { db, secrets } = needs;
  if (sendsIn(await readStory(db, goalId, ['gate.opened'])).length === 0) return;
  const story = await withGoal(db, goalId, async (tx, goal) => {
    // A follow-up finds nothing that the Goal's own run has not seen to.
    if (goal.run > 0) return [];
    await expireIfDue(tx, goal);
    const story = await readStory(tx, goalId);
    const asking = sendsIn(story).flatMap(({ progress }) =>
      progress.state === 'asking' ? [progress.gate] : [],
    );
    for (const row of await tx.gate.findMany({ where: { id: { in: asking }, status: 'open' } })) {
      await closeGate(tx, row, { status: 'cancelled' });
    }
    return story;
  });
  await Promise.all(
    tasksLeftOpen(story, { resumes }).map(async ({ agent, task }) => {
      const { cancelTask } = await import('../agents/a2a/cancel');
      const doubt = await cancelTask(needs, remoteAgentIn(story, agent), task);
      if (doubt) await recordSetback(db, goalId, secrets.scrub(doubt));
    }),
  );
}
