import { CancellationScope, proxyActivities } from '@temporalio/workflow';
import { gate, readGate, untilDecided } from '../gate/gate';
import type { GateStatus } from '../protocol/gate';
import { outside } from '../run/activity-options';
import { untilClear } from '../run/hold';
import type { Run } from '../run/to-receipt';
import type { AfterStep, EffectActivities, Halt, Purpose } from './activities';

const MOST_REPLANS = 3;

/**
 * The one path to the outside world: check the plan, wait at its gate, then for each step check
 * again, claim the intent, act, confirm and record. Answers how its last gate closed.
 */
export async function effect(run: Run, purpose: Purpose): Promise<GateStatus> {
  const { planEffect } = proxyActivities<EffectActivities>(outside(run.queue));
  const kind = purpose.kind === 'adopt' ? 'adopt' : 'action';
  for (let replans = 0; ; replans += 1) {
    const plan = await planEffect({ goalId: run.goalId, purpose });
    let after: AfterStep | null = null;
    const { id, status } = await gate(run, { kind, plan }, async (gateId) => {
      after = await tryFirstStep(run, gateId);
      return after !== null;
    });
    if (status !== 'approved') return status;
    if ((await carryOut(run, id, after)) === 'ended' || replans === MOST_REPLANS) return status;
  }
}

/**
 * Most wakes are an approval, and a step reads its gate anyway. The first try is short, so that a
 * host that is down delays no rejection or expiry. It may have acted before it failed, so no cancel
 * comes between it and the ordinary step, which reads back.
 */
function tryFirstStep({ goalId, queue }: Run, gateId: string): Promise<AfterStep | null> {
  const { takeStep } = proxyActivities<EffectActivities>(outside(queue));
  const { takeStepIfApproved } = proxyActivities<EffectActivities>({
    ...outside(queue),
    scheduleToStartTimeout: '1s',
    retry: { maximumAttempts: 1 },
  });
  const input = { goalId, gateId, index: 0 };
  return CancellationScope.nonCancellable(() =>
    takeStepIfApproved(input).catch(async () =>
      (await readGate(gateId)).status === 'approved' ? takeStep(input) : null,
    ),
  );
}

async function carryOut(
  run: Run,
  gateId: string,
  afterFirst: AfterStep | null,
): Promise<'ended' | 'moved'> {
  if (afterFirst?.state === 'ended' || afterFirst?.state === 'moved') return afterFirst.state;
  for (;;) {
    const halt = await takeSteps(run, gateId, 0);
    if (halt.state === 'paused') await untilClear(run);
    else if (halt.state === 'asking') await untilDecided(run.wake, halt.gate);
    else return halt.state;
  }
}

/** Takes an approved plan's steps from `first` on, for as long as nothing stands in their way. */
export async function takeSteps(
  run: Pick<Run, 'goalId' | 'queue'>,
  gateId: string,
  first: number,
): Promise<Halt> {
  const { takeStep } = proxyActivities<EffectActivities>(outside(run.queue));
  let next: AfterStep = { state: 'ready', index: first };
  while (next.state === 'ready') {
    const index: number = next.index;
    // A cancel waits for a step that has started. The database refuses the claim of a later one.
    next = await CancellationScope.nonCancellable(() =>
      takeStep({ goalId: run.goalId, gateId, index }),
    );
  }
  return next;
}
