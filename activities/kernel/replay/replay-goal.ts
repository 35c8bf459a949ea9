import type { Replay } from '@countersign/workflows/protocol/replay';
import { findGoal } from '../../goals/lock-goal';
import { type Caller, requireRight } from '../../people/actor';
import { requireUnpurged } from '../../retention/purged';
import { readKernelRecords } from '../seal-records';
import { type Findings, unlessGone } from './findings';
import { replayAttempt } from './replay-attempt';
import { replayPolicy } from './replay-policy';

/** Reaches each kernel and policy verdict again from the record alone. It changes nothing. */
export async function replayGoal({ db, actor }: Caller, goalId: string): Promise<Replay> {
  const goal = await findGoal(db, goalId);
  requireRight(actor, 'read', goal.project);
  requireUnpurged(goal);
  const findings: Findings = {
    verdicts: { searches: 0, plans: 0, tokens: 0, policies: 0 },
    differences: [],
  };
  const records = await unlessGone(findings, goalId, () => readKernelRecords(db, goalId));
  for (const record of records ?? []) await replayAttempt(db, goal.project, record, findings);
  await replayPolicy(db, goal, findings);
  return { goal: goalId, identical: findings.differences.length === 0, ...findings };
}
