import type { Ending } from '../protocol/goal';
import type { Terms } from '../rules/delivery';
import type { TurnActivities, TurnInput } from '../turn/activities';

/** Each is keyed by the Goal's own ids, so running one again repeats nothing. */
export interface CertificationActivities {
  /** Freezes the Goal on the evaluation's repository. */
  beginEvaluation(goalId: string): Promise<Terms>;
  /** `null` once there is nothing more to learn. */
  nextEvaluationTurn(goalId: string): Promise<TurnInput | null>;
  takeEvaluationTurn: TurnActivities['takeTurn'];
  /** Judges the turns, and stores the certificate. */
  concludeEvaluation(goalId: string): Promise<Ending>;
}
