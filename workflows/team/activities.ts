export interface TeamActivities {
  /** Holds the agent to what the Contract gives the role. Running it again changes nothing. */
  assignRole(input: { goalId: string; agent: string; role: string }): Promise<void>;
}
