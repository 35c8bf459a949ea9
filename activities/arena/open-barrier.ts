import type { Database, GoalRow, Transaction } from '@countersign/prisma/client';
import type { ArenaActivities, BarrierInput } from '@countersign/workflows/arena/activities';
import type { Barrier } from '@countersign/workflows/protocol/arena';
import { durationMs } from '@countersign/workflows/protocol/duration';
import { isBarrier, roundIn } from '@countersign/workflows/rules/barrier';
import { seatsAt } from '@countersign/workflows/rules/barrier-seats';
import { standingsAt } from '@countersign/workflows/rules/barrier-standing';
import { covers, workOf } from '@countersign/workflows/rules/budget-scope';
import { eventsOf, frozenIn } from '@countersign/workflows/rules/story';
import { budgetLeft } from '../budgets/call-charges';
import { enterStage, withGoal } from '../goals/lock-goal';
import { requireRunning } from '../goals/stop-goal';
import { readStory, record } from '../ledger/chain';
import { digestOf } from '../ledger/digest';
import { readPauses } from '../pause/paused';

/** Records who is asked and until when, and answers the turns that the seats are owed. */
export function openBarrier(
  db: Database,
  { goalId, round, kind, sitting }: BarrierInput,
): ReturnType<ArenaActivities['openBarrier']> {
  return withGoal(db, goalId, async (tx, row) => {
    requireRunning(row);
    const story = await readStory(tx, goalId);
    const { content: goal, link } = frozenIn(story);
    // Turns are numbered by seat, so the roster's order would tell who wrote which Proposal.
    const place = (agent: string): string => digestOf({ goal: link.content, round, agent });
    const roster = goal.roster.toSorted((a, b) =>
      place(a.agent.name) < place(b.agent.name) ? -1 : 1,
    );
    const seats = seatsAt({ ...goal, roster }, kind, roundIn(story, round));
    if (!goal.submission.arena || seats.length === 0) {
      return { kind: 'closed', answers: 0, trials: [], absent: [] };
    }
    await enterStage(tx, goalId, kind);
    const openings = eventsOf(story, 'barrier.opened').map(({ content }) => content);
    const known = openings.filter((each) => isBarrier(each, { round, kind }))[sitting - 1];
    if (!known && (await everySeatIsPaused(tx, row, seats))) return { kind: 'paused' };

    const { usd, timeMs } = await budgetLeft(tx, goalId);
    const barrier: Barrier = known ?? {
      version: 1,
      round,
      kind,
      seats,
      deadlineAt: new Date(Date.now() + durationMs(goal.submission.arena.wait)).toISOString(),
      budgetLeft: { usd, timeMs },
    };
    const key = `${round}/${kind}/${sitting}`;
    await record(tx, goalId, key, { type: 'barrier.opened', content: barrier });
    return {
      kind: 'opened',
      tasks: standingsAt(story, barrier).flatMap(({ task }) => task ?? []),
      deadlineInMs: Date.parse(barrier.deadlineAt) - Date.now(),
    };
  });
}

/** A pause on only some of the agents does not hold up the others. */
export async function everySeatIsPaused(
  tx: Transaction,
  goal: GoalRow,
  seats: Barrier['seats'],
): Promise<boolean> {
  const pauses = await readPauses(tx);
  return seats.every(({ agent }) => pauses.some((pause) => covers(pause, workOf(goal, agent))));
}
