import type { Shortfall } from '../protocol/budget';
import type { GateStatus } from '../protocol/gate';
import type { Digest } from '../protocol/primitives';

/** What to ask about, by reference. The activity builds the exact request from the record. */
export type Matter =
  | { kind: 'submit' }
  | { kind: 'select'; round: number }
  | { kind: 'adopt' | 'action'; plan: Digest }
  | { kind: 'question'; turn: number }
  /** `round` differs each time that the same shortfall recurs. */
  | { kind: 'budget'; turn: number; shortfall: Shortfall; round?: number };

export interface GateActivities {
  /** Stores the gate, once, and answers its id. */
  openGate(input: { goalId: string; matter: Matter }): Promise<string>;
  /** Reminds, escalates or expires as is due. `expiresInMs` is the time until the next of those. */
  readGate(gateId: string): Promise<{ status: GateStatus; expiresInMs: number }>;
}
