import type { GoalRow } from '@countersign/prisma/client';
import type { PauseView } from '@countersign/workflows/protocol/pause';
import { nameOfScope } from '@countersign/workflows/rules/budget-scope';
import { type Actor, EVERY_PROJECT, whyNot } from '@countersign/workflows/rules/rights';
import type { Reader } from '../people/actor';
import { describePause, type PauseRow, pauseOfGoal, readPauses } from './paused';

/** The organization's pause is everyone's business. A project's is its members'. */
export async function listPauses({ db, actor }: Reader): Promise<PauseView[]> {
  return (await readPauses(db))
    .filter(({ project }) => project === EVERY_PROJECT || whyNot(actor, 'read', project) === null)
    .map((pause) => pauseView(pause, actor));
}

export async function pausedView(
  { db, actor }: Reader,
  goal: GoalRow,
  pauses: PauseRow[],
): Promise<PauseView | null> {
  const pause = goal.status === 'closed' ? null : await pauseOfGoal(db, goal, pauses);
  return pause && pauseView(pause, actor);
}

export function pauseView(pause: PauseRow, actor: Actor): PauseView {
  return {
    scope: nameOfScope(pause),
    project: pause.project === EVERY_PROJECT ? null : pause.project,
    reason: pause.reason,
    by: pause.by,
    pausedAt: pause.pausedAt.toISOString(),
    text: describePause(pause),
    canResume: whyNot(actor, 'administer', pause.project) === null,
  };
}
