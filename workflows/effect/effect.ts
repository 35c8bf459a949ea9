import { CancellationScope, proxyActivities } from '@temporalio/workflow';
import { gate } from '../gate/gate';
import type { GateStatus } from '../protocol/gate';
import { outside } from '../run/activity-options';
import { untilClear } from '../run/hold';
import type { Run } from '../run/to-receipt';
import type { EffectActivities, Purpose } from './activities';

/**
 * The one path to the outside world: check the plan, wait at its gate, then for each step check
 * again, claim the intent, act, confirm and record. Answers how the gate closed.
 */
export async function effect(run: Run, purpose: Purpose): Promise<GateStatus> {
  const { goalId } = run;
  const { planEffect, takeStep } = proxyActivities<EffectActivities>(outside(run.queue));

  const { plan, steps } = await planEffect({ goalId, purpose });
  const { id, status } = await gate(run, {
    kind: purpose.kind === 'adopt' ? 'adopt' : 'action',
    plan,
  });
  if (status !== 'approved') return status;

  for (let index = 0; index < steps; ) {
    // A cancel waits for a step that has started. The database refuses the claim of a later one.
    const landed = await CancellationScope.nonCancellable(() =>
      takeStep({ goalId, gateId: id, index }),
    );
    if (landed === 'paused') await untilClear(run);
    else if (landed) index += 1;
    else break;
  }
  return status;
}
