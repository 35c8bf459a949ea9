import type { Database, GoalRow, Transaction } from '@countersign/prisma/client';
import type { StepInput } from '@countersign/workflows/effect/activities';
import type { Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { isCommit } from '@countersign/workflows/rules/commits';
import { doubtAbout } from '@countersign/workflows/rules/progress';
import { whyNot } from '@countersign/workflows/rules/rights';
import { approvedGate, requesterIn, type Story } from '@countersign/workflows/rules/story';
import { tally } from '@countersign/workflows/rules/tally';
import { currentDenial, objectionTo } from '../gates/judge-again';
import { countVotes } from '../gates/standing';
import { enterStage, withGoal } from '../goals/lock-goal';
import { mustStop, requireRunning } from '../goals/stop-goal';
import { readStory, record } from '../ledger/chain';
import { digestOf } from '../ledger/digest';
import { isPaused } from '../pause/paused';
import { findActor } from '../people/actor';
import { whyLate } from '../turns/end-turn';
import { type DueStep, dueStep, type Intent, keyOf } from './due-step';

/**
 * `resumed`: an earlier try claimed it, and may have acted. `withdrawn`: so, and it may not now.
 * `restored`: it may have been done between a backup and its restore, of which there is no record.
 */
export type Hold = 'claimed' | 'resumed' | 'withdrawn' | 'restored';

type Claim =
  | { state: 'over' | 'paused' }
  | { state: 'refused'; intent: Intent; error: CountersignError }
  | { state: Hold; intent: Intent };

/** The last check, and the record of intent. `checked` is what came of validating the step again. */
export function claimStep(
  db: Database,
  input: StepInput,
  checked: Step | CountersignError,
): Promise<Claim> {
  const { goalId, gateId } = input;
  return withGoal(db, goalId, async (tx, goal): Promise<Claim> => {
    const story = await readStory(tx, goalId);
    const due = dueStep(story, input);
    if (!due) return { state: 'over' };
    if (!mustStop(goal) && (await isPaused(tx, goal))) return { state: 'paused' };
    const denial = await currentDenial(tx, { goalId, project: goal.project }, due.gate);
    const stands = await approvalsStand(tx, goal, story, due);
    if (due.claimed) {
      const mayGoOn = !mustStop(goal) && stands && !denial;
      return { state: mayGoOn ? 'resumed' : 'withdrawn', intent: due.intent };
    }

    requireRunning(goal);
    if (due.plan.send && (await whyLate(tx, goalId, due.plan.send.duty))) return { state: 'over' };
    if (denial) {
      const { rules, reason } = denial;
      const content = { version: 1, gate: gateId, rules, reason } as const;
      await record(tx, goalId, gateId, { type: 'effect.denied', content });
      return { state: 'over' };
    }
    const step = stands ? await judged(tx, goal, due, checked) : lostRight();
    const restored = goal.restored && due.intent.attempt === 1;
    if (step instanceof CountersignError) {
      const doubt = restored ? ' It may have been done before the backup was restored.' : '';
      const error = new CountersignError(step.code, step.message + doubt);
      return { state: 'refused', intent: due.intent, error };
    }
    const intent = { ...due.intent, step };
    await record(tx, goalId, keyOf(intent), { type: 'effect.claimed', content: intent });
    if (!isCommit(due.gate) && !due.plan.send) await enterStage(tx, goalId, 'effect');
    return { state: restored ? 'restored' : 'claimed', intent };
  });
}

function lostRight(): CountersignError {
  const message = 'Someone who approved has since lost the right to, so it was not sent.';
  return new CountersignError('forbidden', message);
}

/** A value that comes by `$from` must not slip past a rule that would have caught it written out. */
async function judged(
  tx: Transaction,
  { project }: GoalRow,
  { gate, intent }: DueStep,
  checked: Step | CountersignError,
): Promise<Step | CountersignError> {
  if (checked instanceof CountersignError) return checked;
  if (digestOf(checked.input) === digestOf(intent.step.input)) return checked;
  const objection = await objectionTo(tx, project, gate, intent.index, checked.input);
  return objection ? new CountersignError('forbidden', objection) : checked;
}

/** Whether those who signed could still sign: for the plan, and for sending this step once more. */
async function approvalsStand(
  tx: Transaction,
  { project }: GoalRow,
  story: Story,
  { gate, intent }: DueStep,
): Promise<boolean> {
  const doubt = doubtAbout(story, { ...intent, attempt: intent.attempt - 1 });
  if (doubt && !(await approvalStands(tx, project, story, doubt.id))) return false;
  return approvalStands(tx, project, story, gate.id);
}

async function approvalStands(
  tx: Transaction,
  project: string,
  story: Story,
  gateId: string,
): Promise<boolean> {
  const approved = approvedGate(story, gateId);
  if (!approved) return false;
  const { asks, votes, override } = approved.decision;
  if (override) {
    const admin = await findActor(tx, override.by.id);
    return admin !== null && whyNot(admin, 'administer', project) === null;
  }
  if (approved.gate.verdict?.effect === 'allow') return true;
  const { id: requesterId, mintedById: minterId } = requesterIn(story);
  const panel = { project, asks, requesterId, minterId };
  return tally(asks, await countVotes(tx, panel, votes)) === 'approved';
}
