import { proxyActivities } from '@temporalio/workflow';
import { gate } from '../gate/gate';
import { bookkeeping } from '../run/activity-options';
import type { Run } from '../run/to-receipt';
import type { SelectActivities, Selection } from './selection';

const { signContract } = proxyActivities<SelectActivities>(bookkeeping);

/** Puts a round's bids to the `select` gate, and signs the Contract of the one that is chosen. */
export async function select(run: Run, round: number): Promise<Selection | 'revised' | 'closed'> {
  const { id, status } = await gate(run, { kind: 'select', round });
  if (status === 'approved') return signContract({ goalId: run.goalId, gateId: id });
  return status === 'revised' ? 'revised' : 'closed';
}
