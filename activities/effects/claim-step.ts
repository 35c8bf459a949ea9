import type { Database, GoalRow, Transaction } from '@countersign/prisma/client';
import type { Effect } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Decision, Gate } from '@countersign/workflows/protocol/gate';
import { whyNot } from '@countersign/workflows/rules/rights';
import {
  approvedGate,
  effectsIn,
  eventsOf,
  landed,
  requesterIn,
  type Story,
} from '@countersign/workflows/rules/story';
import { tally } from '@countersign/workflows/rules/tally';
import { currentDenial } from '../gates/judge-again';
import { countVotes } from '../gates/standing';
import { enterStage, withGoal } from '../goals/lock-goal';
import { mustStop, requireRunning } from '../goals/stop-goal';
import { readStory, record } from '../ledger/chain';
import type { Subject } from '../packs/capability';
import { isPaused } from '../pause/paused';
import { findActor } from '../people/actor';
import { subjectIn } from './plan-effect';

export type Intent = Omit<Effect, 'status' | 'detail' | 'output'>;

type Claim =
  | { state: 'ended'; landed: boolean }
  | { state: 'paused' }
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
    if (eventsOf(story, 'effect.denied').some(({ content }) => content.gate === gateId)) {
      return { state: 'ended', landed: false };
    }

    const approved = approvedGate(story, gateId);
    const plan = approved && 'plan' in approved.gate.request ? approved.gate.request.plan : null;
    const step = plan?.steps[index];
    if (!approved || !step) {
      const message = `No approval of the gate ${gateId} is on record, so nothing was done.`;
      throw new CountersignError('forbidden', message);
    }
    const intent: Intent = { version: 1, gate: gateId, artifact: plan.artifact, index, step };
    const subject = subjectIn(story, plan.artifact);
    if (!mustStop(goal) && (await isPaused(tx, goal))) return { state: 'paused' };
    const denial = await currentDenial(tx, { goalId, project: goal.project }, approved.gate);
    const stands = await approvalStands(tx, goal, story, approved);
    if (eventsOf(story, 'effect.claimed').some(({ content }) => isThis(content))) {
      const mayGoOn = !mustStop(goal) && stands && !denial;
      return { state: mayGoOn ? 'resumed' : 'withdrawn', intent, subject };
    }

    requireRunning(goal);
    if (denial) {
      const { rules, reason } = denial;
      const content = { version: 1, gate: gateId, rules, reason } as const;
      await record(tx, goalId, gateId, { type: 'effect.denied', content });
      return { state: 'ended', landed: false };
    }
    if (!stands) {
      const message =
        'Someone who approved has since lost the right to, so nothing was done. Run the Goal again.';
      throw new CountersignError('forbidden', message);
    }
    await record(tx, goalId, `${gateId}/${index}`, { type: 'effect.claimed', content: intent });
    await enterStage(tx, goalId, 'effect');
    return { state: 'claimed', intent, subject };
  });
}

/** Whether those who signed could still sign, by their roles and groups now. */
async function approvalStands(
  tx: Transaction,
  { project }: GoalRow,
  story: Story,
  { gate, decision: { asks, votes, override } }: { gate: Gate; decision: Decision },
): Promise<boolean> {
  if (override) {
    const admin = await findActor(tx, override.by.id);
    return admin !== null && whyNot(admin, 'administer', project) === null;
  }
  if (gate.verdict?.effect === 'allow') return true;
  const { id: requesterId, mintedById: minterId } = requesterIn(story);
  const panel = { project, asks, requesterId, minterId };
  return tally(asks, await countVotes(tx, panel, votes)) === 'approved';
}
