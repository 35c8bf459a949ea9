import type { Digest } from '../protocol/primitives';

export type Purpose = { kind: 'adopt'; artifact: Digest } | { kind: 'revert' };

export interface EffectActivities {
  /** Checks and stores the plan. It changes nothing outside. */
  planEffect(input: { goalId: string; purpose: Purpose }): Promise<{ plan: Digest; steps: number }>;
  /** Takes one step of the plan that the gate approved, at most once. Answers whether it landed. */
  takeStep(input: { goalId: string; gateId: string; index: number }): Promise<boolean | 'paused'>;
}
