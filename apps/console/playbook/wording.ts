import type { Overlap } from '@countersign/workflows/protocol/playbook';
import type {
  PlaybookRunView,
  PlaybookSummary,
} from '@countersign/workflows/protocol/playbook-views';
import { outcomeStates } from '../ui/states';
import type { State } from '../ui/tone';

/** What a start does while an earlier Goal is open. */
export const overlapWords: Record<Overlap, string> = {
  allow: 'Runs beside an open Goal',
  skip: 'Is skipped while a Goal is open',
  queue: 'Waits until the open Goal has ended',
  replace: 'Cancels the open Goal, and takes its place',
};

export function runState({ status, progress }: PlaybookRunView): State {
  if (status === 'queued') return { tone: 'waiting', label: 'Queued' };
  if (!progress) return { tone: 'plain', label: 'Skipped' };
  if (progress.status === 'waiting') return { tone: 'waiting', label: 'At a gate' };
  return progress.outcome ? outcomeStates[progress.outcome] : { tone: 'active', label: 'Running' };
}

export function playbookState({ paused, lastRun }: PlaybookSummary): State {
  if (paused) return { tone: 'waiting', label: 'Paused' };
  if (lastRun?.status === 'skipped') return { tone: 'plain', label: 'Last run skipped' };
  return lastRun ? runState(lastRun) : { tone: 'plain', label: 'No run yet' };
}
