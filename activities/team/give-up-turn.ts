import type { Database } from '@countersign/prisma/client';
import { excerpt } from '@countersign/workflows/rules/checks';
import type { TurnReport } from '@countersign/workflows/rules/delivery';
import { frozenIn, workAfter } from '@countersign/workflows/rules/story';
import { withGoal } from '../goals/lock-goal';
import { requireRunning } from '../goals/stop-goal';
import { readStory, record } from '../ledger/chain';
import { cancelledTurn, endTurn } from '../turns/end-turn';
import { readReport } from '../turns/report';

/** Ends a turn that the service could not take. The fault is ours, and not the agent's. */
export function giveUpTurn(
  db: Database,
  { goalId, number, ...input }: { goalId: string; number: number; problem: string },
): Promise<TurnReport> {
  const problem = excerpt(input.problem, 2000);
  return withGoal(db, goalId, async (tx, goal): Promise<TurnReport> => {
    requireRunning(goal);
    const ended = await readReport(tx, { goalId, number });
    if (ended) return ended;
    await record(tx, goalId, `${number}/given-up`, {
      type: 'fault.recorded',
      content: {
        version: 1,
        turn: number,
        attempt: null,
        blame: 'system',
        message: problem,
        output: null,
      },
    });
    const row = await tx.turn.findUnique({ where: { goalId_number: { goalId, number } } });
    if (row) {
      const story = await readStory(tx, goalId);
      const member = frozenIn(story).content.roster.find(({ agent }) => agent.name === row.agent);
      const turn = { ...cancelledTurn(row, member?.agent), artifact: workAfter(story), problem };
      await endTurn(tx, goalId, { ...turn, status: 'failed' });
    }
    return { kind: 'turn', status: 'failed', work: null, problem, shortfall: null };
  });
}
