import type { Duty } from '../protocol/duty';
import type { Digest } from '../protocol/primitives';
import type { Exhausted, Held, TurnReport, VerifyReport } from '../rules/delivery';

export interface TurnInput {
  goalId: string;
  number: number;
  /** A name in the Goal's roster. */
  agent: string;
  duty: Duty;
  /** The work to start from; `null` for the base. */
  artifact: Digest | null;
}

/** `againInMs` is there if a barrier's deadline will end the wait. */
export type InLine = Held & { againInMs?: number };

/** A remote agent's message is approved at that gate, and must be sent before its turn. */
export interface Unsent {
  kind: 'unsent';
  gateId: string;
}

/** Each is keyed by the Goal's own ids, so running one again repeats nothing. */
export interface TurnActivities {
  /** Puts the turn in line, and answers `null` once it may start. A late one ends here. */
  queueTurn(input: TurnInput): Promise<TurnReport | Exhausted | InLine | Unsent | null>;
  takeTurn(input: TurnInput): Promise<TurnReport | Exhausted | Held>;
  verify(input: { goalId: string; artifact: Digest | null }): Promise<VerifyReport | Exhausted>;
}
