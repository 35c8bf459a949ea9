import { continueAsNew, proxyActivities, workflowInfo } from '@temporalio/workflow';
import { holdArena } from '../arena/arena';
import { effect } from '../effect/effect';
import { gate } from '../gate/gate';
import type { Ending } from '../protocol/goal';
import type { Digest } from '../protocol/primitives';
import type { Delivery, Report, Terms } from '../rules/delivery';
import { advance } from '../rules/delivery-advance';
import { end } from '../rules/delivery-rounds';
import { begin, beginAfterArena } from '../rules/delivery-start';
import { outside } from '../run/activity-options';
import type { RunInput } from '../run/names';
import { type Run, toReceipt } from '../run/to-receipt';
import type { GoalActivities } from './activities';
import { deliver } from './deliver';

/** A Goal, from its freeze to its Receipt. `resumed` is the state that continue-as-new carries. */
export async function runGoal(input: RunInput, resumed?: Delivery): Promise<Ending> {
  return toReceipt(input, async (run) => {
    let delivery = resumed ?? (await signContract(run, await freeze(run)));
    for (;;) {
      const { next } = delivery;
      if (next.step === 'end') return next.ending;
      const report =
        next.step === 'adopt' ? adopt(run, next.artifact) : deliver(run, delivery, next);
      delivery = advance(delivery, await report);
      if (workflowInfo().continueAsNewSuggested) {
        await continueAsNew<typeof runGoal>(input, delivery);
      }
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

/** A plain Goal's Contract follows from its freeze. An arena ends in one, or ends the Goal. */
async function signContract(run: Run, terms: Terms): Promise<Delivery> {
  if (!(await mayStart(run, terms))) return end(begin(terms), null);
  if (!terms.arena) return begin(terms);
  const arena = await holdArena(run);
  return 'ending' in arena ? end(begin(terms), arena.ending) : beginAfterArena(terms, arena);
}

async function mayStart(run: Run, { submitGate }: Terms): Promise<boolean> {
  return !submitGate || (await gate(run, { kind: 'submit' })).status === 'approved';
}

async function adopt(run: Run, artifact: Digest): Promise<Report> {
  const status = await effect(run, { kind: 'adopt', artifact });
  return { kind: status === 'revised' ? 'revise' : 'closed' };
}
