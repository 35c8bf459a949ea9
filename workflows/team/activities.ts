import type { TurnReport } from '../rules/delivery';

export interface TeamActivities {
  /** Holds the agent to what the Contract gives the role. Running it again changes nothing. */
  assignRole(input: { goalId: string; agent: string; role: string }): Promise<void>;
  /** Ends as `failed` a turn that could not be taken, unless it has ended. */
  giveUpTurn(input: { goalId: string; number: number; problem: string }): Promise<TurnReport>;
}
