import type { Digest } from '../protocol/primitives';

export type Purpose = { kind: 'adopt'; artifact: Digest } | { kind: 'revert' };

export interface StepInput {
  goalId: string;
  gateId: string;
  index: number;
}

/** Why a plan takes no further step, for now or for good. */
export type Halt =
  | { state: 'ended' }
  | { state: 'paused' }
  /** People must say at `gate` whether a step happened. */
  | { state: 'asking'; gate: string }
  /** Nothing was done, since the target of an adoption has moved. */
  | { state: 'moved' };

export type AfterStep = Halt | { state: 'ready'; index: number };

export type NextCommit =
  | { state: 'ready'; gateId: string; index: number }
  | { state: 'waiting'; againInMs: number }
  /** `untold`: no agent has yet heard how one of them ended. */
  | { state: 'settled'; untold: boolean };

export interface EffectActivities {
  /** Checks and stores the plan. It changes nothing outside. */
  planEffect(input: { goalId: string; purpose: Purpose }): Promise<Digest>;
  /** Takes that step of the plan that the gate approved, if it is due, and says what follows. */
  takeStep(input: StepInput): Promise<AfterStep>;
  /** The same, or `null` if the gate is open or was not approved. */
  takeStepIfApproved(input: StepInput): Promise<AfterStep | null>;
  /** Does what is due at the gates of the Goal's commits, and looks at the oldest that is pending. */
  nextCommit(goalId: string): Promise<NextCommit>;
}
