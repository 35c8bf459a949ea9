import { continueAsNew, proxyActivities, workflowInfo } from '@temporalio/workflow';
import { settleCommits, withCommits } from '../effect/commits';
import { effect } from '../effect/effect';
import { gate } from '../gate/gate';
import type { Shortfall } from '../protocol/budget';
import type { Ending } from '../protocol/goal';
import type { Digest } from '../protocol/primitives';
import { advance, begin, type Delivery, type Report, type Terms } from '../rules/delivery';
import { bookkeeping, outside, sandboxed } from '../run/activity-options';
import { LOOK_AGAIN_MS } from '../run/hold';
import type { RunInput } from '../run/names';
import { type Run, toReceipt } from '../run/to-receipt';
import type { GoalActivities } from './activities';

const { queueTurn, raiseBudget } = proxyActivities<GoalActivities>(bookkeeping);

/** A Goal, from its freeze to its Receipt. `resumed` is the state that continue-as-new carries. */
export async function runGoal(input: RunInput, resumed?: Delivery): Promise<Ending> {
  return toReceipt(input, async (run) => {
    let delivery = resumed ?? begin(await freeze(run));
    if (!resumed && !(await mayStart(run, delivery.terms))) return null;
    for (;;) {
      const { next } = delivery;
      switch (next.step) {
        case 'turn':
          delivery = advance(delivery, await takeTurn(run, delivery));
          break;
        case 'commits':
          delivery = advance(delivery, await settleCommits(run));
          break;
        case 'verify':
          delivery = advance(delivery, await verify(run, delivery));
          break;
        case 'question':
          delivery = advance(delivery, await askQuestion(run, delivery));
          break;
        case 'budget':
          delivery = advance(delivery, await askForBudget(run, delivery, next.shortfall));
          break;
        case 'adopt':
          delivery = advance(delivery, await adopt(run, next.artifact));
          break;
        case 'end':
          return next.ending;
      }
      if (workflowInfo().continueAsNewSuggested)
        await continueAsNew<typeof runGoal>(input, delivery);
    }
  });
}

/** Takes back what a closed Goal did, and ends in a follow-up Receipt. */
export async function revertGoal(input: RunInput): Promise<Ending> {
  return toReceipt(input, async (run) => {
    await effect(run, { kind: 'revert' });
    return null;
  });
}

function freeze({ goalId, queue }: Run): Promise<Terms> {
  return proxyActivities<GoalActivities>(outside(queue)).freeze(goalId);
}

async function mayStart(run: Run, { submitGate }: Terms): Promise<boolean> {
  return !submitGate || (await gate(run, { kind: 'submit' })).status === 'approved';
}

function takeTurn(run: Run, delivery: Delivery): Promise<Report> {
  const turn = (): Promise<Report> => queueAndTake(run, delivery);
  return delivery.terms.mayCommit ? withCommits(run, turn) : turn();
}

async function queueAndTake({ goalId, queue, wake }: Run, delivery: Delivery): Promise<Report> {
  const turn = {
    goalId,
    number: delivery.turns + 1,
    agentIndex: delivery.agentIndex,
    artifact: delivery.work?.artifact ?? null,
  };
  const obstacle = await wake.until<Report | null>(async () => {
    const found = await queueTurn(turn);
    // A long wait goes back to the main loop, which keeps the history short.
    const waits = found?.kind === 'held' && !workflowInfo().continueAsNewSuggested;
    return waits ? { againInMs: LOOK_AGAIN_MS } : { found };
  });
  return obstacle ?? proxyActivities<GoalActivities>(sandboxed(queue)).takeTurn(turn);
}

function verify({ goalId, queue }: Run, { work }: Delivery): Promise<Report> {
  const artifact = work?.artifact ?? null;
  return proxyActivities<GoalActivities>(sandboxed(queue)).verify({ goalId, artifact });
}

async function askQuestion(run: Run, { turns }: Delivery): Promise<Report> {
  const { status } = await gate(run, { kind: 'question', turn: turns });
  return { kind: status === 'answered' ? 'granted' : 'closed' };
}

async function askForBudget(
  run: Run,
  { turns, retries }: Delivery,
  shortfall: Shortfall,
): Promise<Report> {
  const round = shortfall.scope && (retries ?? 0);
  const { id, status } = await gate(run, { kind: 'budget', turn: turns, shortfall, round });
  if (status !== 'approved') return { kind: 'closed' };
  // No vote on one Goal changes a wider budget. Approving only has the Goal try again.
  if (!shortfall.scope) await raiseBudget({ goalId: run.goalId, gateId: id });
  return { kind: 'granted' };
}

async function adopt(run: Run, artifact: Digest): Promise<Report> {
  const status = await effect(run, { kind: 'adopt', artifact });
  return { kind: status === 'revised' ? 'revise' : 'closed' };
}
