import type { Database } from '@countersign/prisma/client';
import type { Selection } from '@countersign/workflows/arena/selection';
import { Contract } from '@countersign/workflows/protocol/contract';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { selectionOf } from '@countersign/workflows/rules/selection';
import { approvedGate, eventsOf, type Story } from '@countersign/workflows/rules/story';
import { holdMembersTo } from '../budgets/allotments';
import { enterStage, withGoal } from '../goals/lock-goal';
import { requireRunning } from '../goals/stop-goal';
import { getObject } from '../ledger/blobs';
import { readStory, record } from '../ledger/chain';

/** Signs, once, the very draft that the gate's digest covered. */
export function signContract(
  db: Database,
  { goalId, gateId }: { goalId: string; gateId: string },
): Promise<Selection> {
  return withGoal(db, goalId, async (tx, goal) => {
    const story = await readStory(tx, goalId);
    const contract = await getObject(tx, chosenDraft(story, gateId), Contract);
    if (eventsOf(story, 'contract.signed').length === 0) {
      requireRunning(goal);
      await record(tx, goalId, 0, { type: 'contract.signed', content: contract });
      await holdMembersTo(tx, goal, contract);
      await enterStage(tx, goalId, 'execute');
    }
    return selectionOf(story, contract);
  });
}

function chosenDraft(story: Story, gateId: string): string {
  const approved = approvedGate(story, gateId);
  const request = approved?.gate.request;
  const bids = request?.kind === 'select' ? request.bids : [];
  const bid = bids.find(({ id }) => id === approved?.decision.choice);
  if (bid) return bid.contract;
  throw new CountersignError('refused', `The gate ${gateId} has selected no bid to sign.`);
}
