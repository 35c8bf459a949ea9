import type { GateRow, Transaction } from '@countersign/prisma/client';
import type { Gate } from '@countersign/workflows/protocol/gate';
import { Facts } from '@countersign/workflows/protocol/policy';
import type { Verdict } from '@countersign/workflows/protocol/verdict';
import { findGoal } from '../goals/lock-goal';
import { getObject } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import { factsOfGoal } from '../policy/facts';
import { judge } from '../policy/judge';

export type Denied = Extract<Verdict, { effect: 'deny' }>;

/** What the rules in force now say against the gate's request. Its asks stay as they were. */
export async function currentDenial(
  tx: Transaction,
  { goalId, project }: Pick<GateRow, 'goalId' | 'project'>,
  gate: Gate,
): Promise<Denied | null> {
  const facts = await factsOf(tx, goalId, gate);
  const verdict = await judge(tx, { project, gate: gate.request.kind, facts });
  return verdict.effect === 'deny' ? verdict : null;
}

/** A gate from before there was policy has no stored Facts. */
async function factsOf(tx: Transaction, goalId: string | null, gate: Gate): Promise<Facts> {
  if (gate.facts) return getObject(tx, gate.facts, Facts);
  if (!goalId) throw new Error(`The gate ${gate.id} has neither Facts nor a Goal`);
  return factsOfGoal(tx, await findGoal(tx, goalId), await readStory(tx, goalId), gate.request);
}
