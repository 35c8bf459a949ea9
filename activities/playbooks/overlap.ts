import type { Transaction } from '@countersign/prisma/client';
import type { Playbook } from '@countersign/workflows/protocol/playbook';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { lockGoal } from '../goals/lock-goal';
import { requestCancel } from '../goals/stop-goal';
import { openGoalsOf, queuedRunsOf } from './runs';

export const LONGEST_QUEUE = 100;

/** What `overlap` makes of a start; `null` if it may go ahead. */
export async function heldByOverlap(
  tx: Transaction,
  playbook: Playbook,
): Promise<{ status: 'queued' | 'skipped'; reason: string } | null> {
  if (playbook.overlap === 'allow' || playbook.overlap === 'replace') return null;
  const open = await tx.goal.findFirst({ where: openGoalsOf(playbook), select: { id: true } });
  if (playbook.overlap === 'skip') {
    return (
      open && {
        status: 'skipped',
        reason: `The Goal ${open.id} is still open, and \`overlap\` is skip.`,
      }
    );
  }
  const queued = await tx.playbookRun.count({ where: queuedRunsOf(playbook) });
  if (!open && queued === 0) return null;
  if (queued < LONGEST_QUEUE)
    return { status: 'queued', reason: 'It waits for the earlier runs to end.' };
  return { status: 'skipped', reason: `The queue is full: ${LONGEST_QUEUE} runs wait already.` };
}

/** Under `overlap: replace`, cancels its open Goals. One that was signed for is left to land. */
export async function makeWay(tx: Transaction, playbook: Playbook, by: Person): Promise<void> {
  if (playbook.overlap !== 'replace') return;
  const open = await tx.goal.findMany({ where: openGoalsOf(playbook), orderBy: { id: 'asc' } });
  for (const { id } of open) {
    const goal = await lockGoal(tx, id);
    const where = { goalId: id, kind: 'adopt' };
    const latest = await tx.gate.findFirst({ where, orderBy: { openedAt: 'desc' } });
    if (goal.status === 'closed' || goal.stop || latest?.status === 'approved') continue;
    await requestCancel(tx, goal, { by, replacedIn: playbook.name });
  }
}
