import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  isCancellation,
  proxyActivities,
} from '@temporalio/workflow';
import type { Ending } from '../protocol/goal';
import type { RunActivities } from './activities';
import { bookkeeping } from './activity-options';
import type { RunInput } from './names';
import { listenForWake, type Wake } from './wake';

export interface Run extends RunInput {
  wake: Wake;
}

// As a local activity, `checkStop` would hold up whatever else a wake sets going.
const { checkStop, closeRun } = proxyActivities<RunActivities>(bookkeeping);

/**
 * Runs `work` until it ends, is cancelled or passes its deadline, and then writes the Receipt.
 * `work` answers `null` when the recorded Decisions and effects say how it ended.
 */
export async function toReceipt(
  { goalId, run, queue }: RunInput,
  work: (run: Run) => Promise<Ending | null>,
): Promise<Ending> {
  const wake = listenForWake();
  const working = new CancellationScope();
  const watching = new CancellationScope();
  watching
    .run(() => untilStopped(goalId, wake))
    .then(
      () => working.cancel(),
      () => {},
    );

  const ending = await working.run(() => work({ goalId, run, queue, wake })).catch(endingOfFailure);
  watching.cancel();
  return CancellationScope.nonCancellable(() => closeRun({ goalId, run, ending }));
}

function untilStopped(goalId: string, wake: Wake): Promise<boolean> {
  return wake.until<boolean>(async () => {
    const { stop, deadlineInMs } = await checkStop(goalId);
    return stop ? { found: stop } : { againInMs: deadlineInMs };
  });
}

function endingOfFailure(error: unknown): Ending {
  if (isCancellation(error))
    return { outcome: 'cancelled', reason: 'It was cancelled in Temporal.' };
  // Anything else is a continue-as-new, or a bug, which stalls the Goal until a fix resumes it.
  if (!(error instanceof ActivityFailure)) throw error;
  const reason =
    error.cause instanceof ApplicationFailure
      ? error.cause.message
      : `The step ${error.activityType} was interrupted too often. See the worker's log.`;
  return { outcome: 'failed', reason };
}
