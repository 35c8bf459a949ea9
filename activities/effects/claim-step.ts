import type { Database, GoalRow, Transaction } from '@countersign/prisma/client';
import type { Effect } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Gate, Vote } from '@countersign/workflows/protocol/gate';
import { whyNot } from '@countersign/workflows/rules/rights';
import { approvedGate, effectsIn, eventsOf, landed } from '@countersign/workflows/rules/story';
import { tally } from '@countersign/workflows/rules/tally';
import { enterStage, withGoal } from '../goals/lock-goal';
import { mustStop, requireRunning } from '../goals/stop-goal';
import { readStory, record } from '../ledger/chain';
import type { Subject } from '../packs/capability';
import { findActor } from '../people/actor';
import { subjectIn } from './plan-effect';

export type Intent = Omit<Effect, 'status' | 'detail' | 'output'>;

type Claim =
  | { state: 'ended'; landed: boolean }
  /** `resumed`: an earlier attempt claimed it, and may have acted. `withdrawn`: so, and it may not now. */
  | { state: 'claimed' | 'resumed' | 'withdrawn'; intent: Intent; subject: Subject };

/**
 * The last check, and the record of intent. The step comes from the gate that the ledger says was
 * approved, never from the caller, so nothing can be done but what was signed for.
 */
export function claimStep(
  db: Database,
  { goalId, gateId, index }: { goalId: string; gateId: string; index: number },
): Promise<Claim> {
  return withGoal(db, goalId, async (tx, goal): Promise<Claim> => {
    const story = await readStory(tx, goalId);
    const isThis = (other: Intent): boolean => other.gate === gateId && other.index === index;
    const ended = effectsIn(story).find(isThis);
    if (ended) return { state: 'ended', landed: landed(ended) };

    const approved = approvedGate(story, gateId);
    const plan = approved && 'plan' in approved.gate.request ? approved.gate.request.plan : null;
    const step = plan?.steps[index];
    if (!approved || !step) {
      const message = `No approval of the gate ${gateId} is on record, so nothing was done.`;
      throw new CountersignError('forbidden', message);
    }
    const intent: Intent = { version: 1, gate: gateId, artifact: plan.artifact, index, step };
    const subject = subjectIn(story, plan.artifact);
    if (eventsOf(story, 'effect.claimed').some(({ content }) => isThis(content))) {
      const stands = !mustStop(goal) && (await approvalStands(tx, goal, approved));
      return { state: stands ? 'resumed' : 'withdrawn', intent, subject };
    }

    requireRunning(goal);
    if (!(await approvalStands(tx, goal, approved))) {
      const message =
        'Someone who approved has since lost the right to, so nothing was done. Run the Goal again.';
      throw new CountersignError('forbidden', message);
    }
    await record(tx, goalId, `${gateId}/${index}`, { type: 'effect.claimed', content: intent });
    await enterStage(tx, goalId, 'effect');
    return { state: 'claimed', intent, subject };
  });
}

/** Counts the votes again, without those of people who have since lost the right to cast them. */
async function approvalStands(
  tx: Transaction,
  goal: GoalRow,
  { gate, votes }: { gate: Gate; votes: Vote[] },
): Promise<boolean> {
  const standing: Vote[] = [];
  for (const vote of votes) {
    const voter = await findActor(tx, vote.by.id);
    if (voter && whyNot(voter, 'vote', goal.project) === null) standing.push(vote);
  }
  return tally(gate.asks, standing) === 'approved';
}
