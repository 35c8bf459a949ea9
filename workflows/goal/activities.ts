import type { Terms } from '../rules/delivery';

/** Each is keyed by the Goal's own ids, so running one again repeats nothing. */
export interface GoalActivities {
  /** Fixes the Goal by digest and runs the preflight. Without an arena, it signs the Contract. */
  freeze(goalId: string): Promise<Terms>;
  /** Sets the budget that an approved `budget` gate names. */
  raiseBudget(input: { goalId: string; gateId: string }): Promise<void>;
}
