import { proxyActivities } from '@temporalio/workflow';
import { gate } from '../gate/gate';
import type { Shortfall } from '../protocol/budget';
import type { Ending } from '../protocol/goal';
import { bookkeeping, outside, sandboxed } from '../run/activity-options';
import type { RunInput } from '../run/names';
import { toReceipt } from '../run/to-receipt';
import { takeTurn } from '../turn/turn';
import type { CertificationActivities } from './activities';

const { nextEvaluationTurn, concludeEvaluation } =
  proxyActivities<CertificationActivities>(bookkeeping);

/** An agent's evaluation. It adopts nothing, answers no question and never asks for more budget. */
export async function certifyAgent(input: RunInput): Promise<Ending> {
  const { goalId, queue } = input;
  const { beginEvaluation } = proxyActivities<CertificationActivities>(outside(queue));
  const { takeEvaluationTurn } = proxyActivities<CertificationActivities>(sandboxed(queue));
  return toReceipt(input, async (run) => {
    const { submitGate } = await beginEvaluation(goalId);
    if (submitGate && (await gate(run, { kind: 'submit' })).status !== 'approved') return null;
    // The steps are few, and the Goal's deadline ends any pause between them.
    for (;;) {
      const turn = await nextEvaluationTurn(goalId);
      if (!turn) return concludeEvaluation(goalId);
      const report = await takeTurn(run, turn, takeEvaluationTurn);
      if (report.kind !== 'held' && report.shortfall) return outOfBudget(report.shortfall);
    }
  });
}

function outOfBudget({ dimension, scope }: Shortfall): Ending {
  const advice = dimension === 'usd' ? 'Allow more with --usd.' : 'Allow more with --time.';
  const reason = scope
    ? `A wider budget stopped the evaluation. ${scope.text}`
    : `The evaluation's budget ran out. ${advice}`;
  return { outcome: 'abstained', reason };
}
