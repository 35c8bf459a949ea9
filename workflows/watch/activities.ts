export interface RoundInput {
  roundId: string;
  /** The task queue for work that takes long. */
  queue: string;
}

/** Each may run again, and takes up the Round where it is stored. No row passes through Temporal. */
export interface RoundActivities {
  /** `null` if it is not this Round's turn. It is started again when it is. */
  openRound(roundId: string): Promise<{ sources: string[] } | null>;
  collectForRound(input: { roundId: string; source: string }): Promise<void>;
  /** With a `failure`, it sets aside what was collected, and every source is unverified. */
  decideRound(input: { roundId: string; failure: string | null }): Promise<{ acts: number }>;
  actOnRound(roundId: string): Promise<void>;
  readBackRound(roundId: string): Promise<void>;
  closeRound(roundId: string): Promise<void>;
}
