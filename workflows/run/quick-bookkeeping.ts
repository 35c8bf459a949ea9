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

/** Histories from 0.1.0 hold no local activities, and no step that follows a wake directly. */
export function takesShortcuts(): boolean {
  return patched('shortcuts');
}

/** A few queries, run by the workflow's own worker with no trip through Temporal's queues. */
export function quickBookkeeping<Activities>(): ActivityInterfaceFor<Activities> {
  return new Proxy(proxyActivities<Activities>(bookkeeping), {
    get: (_, name: string) => (input: unknown) =>
      (takesShortcuts() ? local : remote)[name]?.(input),
  });
}
