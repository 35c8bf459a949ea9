import { ActivityCancellationType, type ActivityOptions } from '@temporalio/workflow';
import { turnsQueueOf } from './names';

// Recovery from a dead worker waits this long.
const heartbeatTimeout = '10s';

/** Database work. It is free and idempotent, so it outlasts any outage. */
export const bookkeeping: ActivityOptions = {
  startToCloseTimeout: '2m',
  heartbeatTimeout,
  cancellationType: ActivityCancellationType.TRY_CANCEL,
  retry: { initialInterval: '500ms', maximumInterval: '10s' },
};

/** Work on a repository or another target. The worker says when an error is final. */
export function outside(queue: string): ActivityOptions {
  return {
    taskQueue: queue,
    startToCloseTimeout: '1h',
    heartbeatTimeout,
    cancellationType: ActivityCancellationType.TRY_CANCEL,
    retry: { initialInterval: '1s', maximumInterval: '30s' },
  };
}

/** Work in a sandbox. The Goal's working time bounds it, so Temporal's limit is only a backstop. */
export function sandboxed(queue: string): ActivityOptions {
  return {
    ...outside(turnsQueueOf(queue)),
    startToCloseTimeout: '30d',
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  };
}
