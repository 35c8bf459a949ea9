import type { GoalRow, Prisma, Transaction } from '@countersign/prisma/client';
import { covers, type Scope } from '@countersign/workflows/rules/budget-scope';
import { findGoal } from '../goals/lock-goal';

export type PauseRow = Prisma.PauseGetPayload<object>;

/** The widest first. */
export function readPauses(db: Transaction): Promise<PauseRow[]> {
  return db.pause.findMany({ orderBy: [{ agent: 'asc' }, { project: 'asc' }] });
}

export async function pauseOn(db: Transaction, work: Scope): Promise<PauseRow | null> {
  return (await readPauses(db)).find((pause) => covers(pause, work)) ?? null;
}

/** An agent's pause holds the Goals whose latest turn is its own, but never the revert of one. */
export async function pauseOfGoal(
  db: Transaction,
  goal: GoalRow,
  pauses: PauseRow[],
): Promise<PauseRow | null> {
  const { id: goalId, project, run } = goal;
  const agentMatters =
    run === 0 && pauses.some((pause) => pause.project === project && pause.agent);
  const latest = agentMatters
    ? await db.turn.findFirst({
        where: { goalId },
        orderBy: { number: 'desc' },
        select: { agent: true },
      })
    : null;
  return pauses.find((pause) => covers(pause, { project, agent: latest?.agent ?? '' })) ?? null;
}

export async function isPaused(db: Transaction, goal: GoalRow): Promise<boolean> {
  return (await pauseOfGoal(db, goal, await readPauses(db))) !== null;
}

/** A Goal that was told to stop is held no longer: it has only its Receipt left to write. */
export async function checkPause(db: Transaction, goalId: string): Promise<boolean> {
  const goal = await findGoal(db, goalId);
  return goal.stop === null && isPaused(db, goal);
}
