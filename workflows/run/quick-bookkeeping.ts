import { patched, proxyActivities, proxyLocalActivities } from '@temporalio/workflow';
import { bookkeeping } from './activity-options';

type Activity = (input: never) => Promise<unknown>;

const { startToCloseTimeout, cancellationType, retry } = bookkeeping;
const local = proxyLocalActivities({ startToCloseTimeout, cancellationType, retry });
const remote = proxyActivities(bookkeeping);

/**
 * A few queries, run by the workflow's own worker: a fifth of the cost of an activity that goes
 * through Temporal's queues. Histories from 0.1.0 hold them as such activities.
 */
export function quickBookkeeping<Activities extends Record<keyof Activities, Activity>>(): Activities {
  return new Proxy(remote as Activities, {
    get: (_, name: string) => (input: unknown) =>
      (patched('local-bookkeeping') ? local : remote)[name]?.(input),
  });
}
