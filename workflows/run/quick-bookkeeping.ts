import {
  type ActivityInterfaceFor,
  patched,
  proxyActivities,
  proxyLocalActivities,
} from '@temporalio/workflow';
import { bookkeeping } from './activity-options';

const { startToCloseTimeout, cancellationType, retry } = bookkeeping;
const local = proxyLocalActivities({ startToCloseTimeout, cancellationType, retry });
const remote = proxyActivities(bookkeeping);

/**
 * A few queries, run by the workflow's own worker with no trip through Temporal's queues.
 * Histories from 0.1.0 hold them as ordinary activities.
 */
export function quickBookkeeping<Activities>(): ActivityInterfaceFor<Activities> {
  return new Proxy(proxyActivities<Activities>(bookkeeping), {
    get: (_, name: string) => (input: unknown) =>
      (patched('local-bookkeeping') ? local : remote)[name]?.(input),
  });
}
