import type { Digest } from '../protocol/primitives';
import type { Exhausted, Held, Terms, TurnReport, VerifyReport } from '../rules/delivery';

export interface TurnInput {
  goalId: string;
  number: number;
  agentIndex: number;
  /** The work to start from; `null` for the base. */
  artifact: Digest | null;
}

/** Each is keyed by the Goal's own ids, so running one again repeats nothing. */
export interface GoalActivities {
  /** Fixes the Goal by digest, runs the preflight and signs the Contract. */
  freeze(goalId: string): Promise<Terms>;
  /** Puts the turn in line, and answers `null` once it may start. */
  queueTurn(input: TurnInput): Promise<Exhausted | Held | null>;
  takeTurn(input: TurnInput): Promise<TurnReport | Exhausted | Held>;
  verify(input: { goalId: string; artifact: Digest | null }): Promise<VerifyReport | Exhausted>;
  /** Sets the budget that an approved `budget` gate names. */
  raiseBudget(input: { goalId: string; gateId: string }): Promise<void>;
}
