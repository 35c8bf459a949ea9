import type { GoalRow } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type Story, standingEffects } from '@countersign/workflows/rules/story';
import { readStory, record } from '../ledger/chain';
import { enqueue } from '../outbox/outbox';
import { type Caller, requireRight } from '../people/actor';
import { whyPurged } from '../retention/purged';
import { withGoal } from './lock-goal';

/** Starts a run that plans the undo. Like any effect, it waits at a gate. */
export function requestRevert({ db, actor }: Caller, goalId: string): Promise<void> {
  return withGoal(db, goalId, async (tx, goal) => {
    requireRight(actor, 'operate', goal.project);
    if (goal.run > 0 && goal.status !== 'closed') return;
    const obstacle = whyNoRevert(goal, await readStory(tx, goalId));
    if (obstacle) throw new CountersignError('conflict', obstacle);
    const reopened = await tx.goal.update({
      where: { id: goalId },
      data: { run: goal.run + 1, status: 'running', stage: 'adopt', stop: null },
    });
    const content = { version: 1, by: actor.person } as const;
    await record(tx, goalId, reopened.run, { type: 'revert.requested', content }, actor.person.id);
    await enqueue(tx, 'start', reopened);
  });
}

export function whyNoRevert(goal: GoalRow, story: Story): string | null {
  if (goal.status !== 'closed') {
    return `The Goal ${goal.id} is still open. To stop it: countersign goal cancel ${goal.id}`;
  }
  if (goal.reverted) return `The Goal ${goal.id} was reverted already.`;
  if (goal.purgedAt) return `It can no longer be reverted. ${whyPurged(goal)}`;
  const standing = standingEffects(story);
  if (standing.length === 0) {
    return `The Goal ${goal.id} ended ${goal.outcome}, and nothing that it did is left to revert.`;
  }
  if (standing.some(({ step }) => step.reversible)) return null;
  return `The step to ${standing[0]?.step.action} cannot be undone.`;
}
