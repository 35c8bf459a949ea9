import type { GateRow, Transaction } from '@countersign/prisma/client';
import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Gate } from '@countersign/workflows/protocol/gate';
import { Facts } from '@countersign/workflows/protocol/policy';
import type { Verdict } from '@countersign/workflows/protocol/verdict';
import { describeRule } from '@countersign/workflows/rules/gate-rules';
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

/** Why the gate's approval does not cover one step with this input; `null` if it does. */
export async function objectionTo(
  tx: Transaction,
  project: string,
  gate: Gate,
  index: number,
  input: JsonObject,
): Promise<string | null> {
  const facts = await factsOf(tx, null, gate);
  const step = 'plan' in facts.variables && facts.variables.plan.steps[index];
  if (step) step.input = input;
  const verdict = await judge(tx, { project, gate: gate.request.kind, facts });
  if (verdict.effect === 'allow') return null;
  const premise = 'With the values that earlier steps gave, the step';
  if (verdict.effect === 'deny') return `${premise} is denied. ${verdict.reason}`;
  const unasked = verdict.asks.find(
    ({ policy, rule }) =>
      !gate.asks.some((ask) => policy === null || (ask.policy === policy && ask.rule === rule)),
  );
  return unasked
    ? `${premise} needs an approval that it lacks, by the rule ${describeRule(unasked)}. Commit it with those values written out.`
    : null;
}

/** A gate from before there was policy has no stored Facts. */
async function factsOf(tx: Transaction, goalId: string | null, gate: Gate): Promise<Facts> {
  if (gate.facts) return getObject(tx, gate.facts, Facts);
  if (!goalId) throw new Error(`The gate ${gate.id} has neither Facts nor a Goal`);
  return factsOfGoal(tx, await findGoal(tx, goalId), await readStory(tx, goalId), gate.request);
}
