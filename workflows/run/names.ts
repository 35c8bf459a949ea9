// Shared with the worker, which starts and signals workflows. These names are in Temporal's
// histories, so they never change.

export const WAKE_SIGNAL = 'wake';

export interface RunInput {
  goalId: string;
  /** 0 for the Goal itself; each request to revert it is another run. */
  run: number;
  /** The task queue of the workers that can reach the Goal's repository. */
  queue: string;
}

export function workflowIdOf(goalId: string, run: number): string {
  return run === 0 ? goalId : `${goalId}/revert-${run}`;
}

export function goalIdIn(workflowId: string): string | null {
  return /^goal_[^/]+/.exec(workflowId)?.[0] ?? null;
}

/** Agents and checks have a queue of their own, so that they never starve votes and timers. */
export function turnsQueueOf(queue: string): string {
  return `${queue}/turns`;
}
