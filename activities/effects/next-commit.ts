import type { Database, GateRow, Transaction } from '@countersign/prisma/client';
import type { NextCommit } from '@countersign/workflows/effect/activities';
import { commitsIn, isPending } from '@countersign/workflows/rules/commits';
import type { Story } from '@countersign/workflows/rules/story';
import { refreshStatus } from '../gates/close-gate';
import { settleAndTime } from '../gates/open-gate';
import { withGoal } from '../goals/lock-goal';
import { readStory } from '../ledger/chain';
import { isPaused } from '../pause/paused';

// Whatever lifts a pause also wakes the workflow, so this is only a backstop.
const lookAgainMs = 3_600_000;

/** What the workflow should do about the Goal's commits. */
export function nextCommit(db: Database, goalId: string): Promise<NextCommit> {
  return withGoal(db, goalId, async (tx, goal): Promise<NextCommit> => {
    const gates = await tx.gate.findMany({ where: { goalId } });
    const waitsMs = await settleOpenGates(tx, gates);
    await refreshStatus(tx, goalId);

    const story = await readStory(tx, goalId);
    const first = commitsIn(story).find(isPending);
    if (!first) return { state: 'settled', untold: hasUntold(story, gates) };
    if (first.progress.state !== 'ready') {
      return { state: 'waiting', againInMs: Math.min(...waitsMs) };
    }
    if (await isPaused(tx, goal)) {
      return { state: 'waiting', againInMs: Math.min(lookAgainMs, ...waitsMs) };
    }
    return { state: 'ready', gateId: first.id, index: first.progress.index };
  });
}

/** Answers how long it is until more is due at each gate that stays open. */
async function settleOpenGates(tx: Transaction, gates: GateRow[]): Promise<number[]> {
  const waitsMs: number[] = [];
  for (const row of gates.filter(({ status }) => status === 'open')) {
    const { status, expiresInMs } = await settleAndTime(tx, row);
    if (status === 'open') waitsMs.push(expiresInMs);
  }
  return waitsMs;
}

/** An agent hears a result from the call that waits for it, or else from its next Capsule. */
function hasUntold(story: Story, gates: GateRow[]): boolean {
  const sealed = story.findLastIndex(({ type }) => type === 'capsule.sealed');
  const inCapsule = commitsIn(story.slice(0, sealed + 1)).filter((commit) => !isPending(commit));
  const told = new Set([...inCapsule, ...gates.filter((gate) => gate.told)].map(({ id }) => id));
  return commitsIn(story).some(({ id }) => !told.has(id));
}
