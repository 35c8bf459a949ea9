import type { GoalRow, Prisma, Transaction } from '@countersign/prisma/client';
import {
  covers,
  describeScope,
  type Scope,
  scopeNamed,
  workOf,
} from '@countersign/workflows/rules/budget-scope';
import { contractIn } from '@countersign/workflows/rules/contract';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { findGoal } from '../goals/lock-goal';
import { readStory } from '../ledger/chain';

export type PauseRow = Prisma.PauseGetPayload<object>;

/** The widest first. */
export function readPauses(db: Transaction): Promise<PauseRow[]> {
  return db.pause.findMany({
    orderBy: [{ agent: 'asc' }, { playbook: 'asc' }, { watch: 'asc' }, { project: 'asc' }],
  });
}

export async function pauseOn(db: Transaction, work: Scope): Promise<PauseRow | null> {
  return (await readPauses(db)).find((pause) => covers(pause, work)) ?? null;
}

/** Why a Playbook or a Watch may not run now, in a sentence. Wider pauses count. */
export async function pauseOfPipeline(
  db: Transaction,
  { kind, project, name }: { kind: 'playbook' | 'watch'; project: string; name: string },
): Promise<string | null> {
  const pause = await pauseOn(db, scopeNamed(`${kind}:${name}`, project));
  return pause && describePause(pause);
}

export function describePause(pause: Scope & Pick<PauseRow, 'by' | 'reason'>): string {
  const why = pause.reason ? `: ${pause.reason}` : '.';
  return visibleLine(`${pause.by} paused ${describeScope(pause)}${why}`);
}

/** An agent's pause holds the Goals whose writer it is, but never the revert of one. */
export async function pauseOfGoal(
  db: Transaction,
  goal: GoalRow,
  pauses: PauseRow[],
): Promise<PauseRow | null> {
  const { id: goalId, project, run } = goal;
  const agentMatters =
    run === 0 && pauses.some((pause) => pause.project === project && pause.agent);
  const agent = agentMatters ? await writerOf(db, goalId) : '';
  return pauses.find((pause) => covers(pause, workOf(goal, agent))) ?? null;
}

/** Whoever wrote last, or made the selected trial. Other agents' pauses hold only their own turns. */
async function writerOf(db: Transaction, goalId: string): Promise<string> {
  const latest = await db.turn.findFirst({
    where: { goalId, duty: { equals: { kind: 'write' } } },
    orderBy: { number: 'desc' },
    select: { agent: true },
  });
  if (latest) return latest.agent;
  const contract = contractIn(await readStory(db, goalId, ['contract.signed']));
  return contract?.proposal ? contract.writer : '';
}

export async function isPaused(db: Transaction, goal: GoalRow): Promise<boolean> {
  return (await pauseOfGoal(db, goal, await readPauses(db))) !== null;
}

/** A Goal that was told to stop is held no longer: it has only its Receipt left to write. */
export async function checkPause(db: Transaction, goalId: string): Promise<boolean> {
  const goal = await findGoal(db, goalId);
  return goal.stop === null && isPaused(db, goal);
}
