import type { Ending } from '../protocol/goal';

export interface RunActivities {
  /** Whether the run must end, and if not, how long until its deadline. */
  checkStop(goalId: string): Promise<{ stop: boolean; deadlineInMs: number | null }>;
  checkPause(goalId: string): Promise<boolean>;
  /** Writes the run's Receipt, once. `ending` is a proposal, which the record may outrank. */
  closeRun(input: { goalId: string; run: number; ending: Ending | null }): Promise<Ending>;
}
