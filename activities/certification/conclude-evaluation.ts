import type { Database } from '@countersign/prisma/client';
import { type Certificate, EVALUATION } from '@countersign/workflows/protocol/certification';
import type { Ending } from '@countersign/workflows/protocol/goal';
import { judgeCriteria, passes } from '@countersign/workflows/rules/certification/criteria';
import { wasReached } from '@countersign/workflows/rules/certification/steps';
import { withGoal } from '../goals/lock-goal';
import { requireRunning } from '../goals/stop-goal';
import { readEvaluation } from './read-evaluation';

/** Stores the certificate. The Receipt's reason holds each finding, so they are signed too. */
export function concludeEvaluation(db: Database, goalId: string): Promise<Ending> {
  return withGoal(db, goalId, async (tx, goal) => {
    requireRunning(goal);
    const { agent, manifest, taken } = await readEvaluation(tx, goalId);
    const unreached = Object.values(taken).find((step) => !wasReached(step));
    if (unreached) {
      const reason = `${agent.name} was not reached. ${unreached.turn.problem ?? ''}`.trim();
      return { outcome: 'abstained', reason };
    }
    const criteria = judgeCriteria(agent, manifest, taken);
    const passed = passes(criteria);
    const certificate: Certificate = {
      version: 1,
      evaluation: EVALUATION,
      passed,
      manifest,
      criteria,
      at: new Date().toISOString(),
    };
    await tx.certification.update({ where: { goalId }, data: { certificate } });
    const findings = criteria.map(({ name, result }) => `${name}: ${result.replace('_', ' ')}`);
    const verdict = passed ? 'is certified' : 'failed the evaluation';
    return {
      outcome: passed ? 'unchanged' : 'failed',
      reason: `${agent.name} ${verdict} at version ${manifest.agentVersion} (${findings.join(', ')}).`,
    };
  });
}
