import { proxyActivities } from '@temporalio/workflow';
import type { RunActivities } from './activities';
import { bookkeeping } from './activity-options';
import type { Run } from './to-receipt';

const { checkPause } = proxyActivities<RunActivities>(bookkeeping);

/** Whatever lifts a hold also wakes the workflow, so this is only a backstop. */
export const LOOK_AGAIN_MS = 3_600_000;

/** Waits, holding no slot, until the Goal is not paused. */
export async function untilClear({ goalId, wake }: Run): Promise<void> {
  await wake.until<null>(async () =>
    (await checkPause(goalId)) ? { againInMs: LOOK_AGAIN_MS } : { found: null },
  );
}
