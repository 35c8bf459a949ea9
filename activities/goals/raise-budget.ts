import type { Database } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { approvedGate } from '@countersign/workflows/rules/story';
import { readStory } from '../ledger/chain';
import { withGoal } from './lock-goal';
import { requireRunning } from './stop-goal';

/** The only way that a Goal's budget changes: to exactly what an approved gate names. */
export function raiseBudget(
  db: Database,
  { goalId, gateId }: { goalId: string; gateId: string },
): Promise<void> {
  return withGoal(db, goalId, async (tx, goal) => {
    requireRunning(goal);
    const story = await readStory(tx, goalId, ['gate.opened', 'gate.decided']);
    const request = approvedGate(story, gateId)?.gate.request;
    if (request?.kind !== 'budget') {
      throw new CountersignError('forbidden', `No approval of the gate ${gateId} is on record.`);
    }
    const { microUsd, tokens, timeMs, turns, calls } = request.to;
    await tx.goal.update({
      where: { id: goalId },
      data: {
        limitMicroUsd: microUsd,
        limitTokens: tokens,
        limitTimeMs: timeMs,
        limitTurns: turns,
        limitCalls: calls,
      },
    });
  });
}
