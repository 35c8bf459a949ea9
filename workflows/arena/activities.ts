import type { Absentee } from '../protocol/arena';
import type { Shortfall } from '../protocol/budget';
import type { Digest } from '../protocol/primitives';
import type { BarrierName } from '../rules/barrier';
import type { Mishap, Task } from '../rules/barrier-standing';

export interface BarrierInput extends BarrierName {
  goalId: string;
  /** 1, and one more each time that the barrier opens again. */
  sitting: number;
}

export interface Opened {
  kind: 'opened';
  tasks: Task[];
  deadlineInMs: number;
}

export interface Closed {
  kind: 'closed';
  /** How many seats answered. */
  answers: number;
  /** The Artifacts of the trials that it published. */
  trials: Digest[];
  absent: Absentee[];
}

/** A pause, a dead worker or a budget stopped turns that should not count as absent. */
export interface Suspended {
  kind: 'suspended';
  shortfall: Shortfall | null;
}

export interface ArenaActivities {
  /** A barrier with no seats is `closed` at once, and leaves no record. */
  openBarrier(input: BarrierInput): Promise<Opened | Closed | { kind: 'paused' }>;
  /** Ends the turns that are still out, records the absentees and publishes the answers. */
  closeBarrier(
    input: BarrierInput & { timeUp: boolean; mishaps: Mishap[] },
  ): Promise<Closed | Suspended>;
}
