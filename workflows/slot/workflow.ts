import { proxyActivities, workflowInfo } from '@temporalio/workflow';
import { bookkeeping } from '../run/activity-options';
import type { SlotActivities } from './activities';

const { takeSlot } = proxyActivities<SlotActivities>(bookkeeping);

/** What a Temporal Schedule starts. It waits for no Goal or Round, so it never blocks the next slot. */
export function runSlot(schedule: string): Promise<void> {
  return takeSlot({ schedule, wokenAtMs: workflowInfo().startTime.getTime() });
}
