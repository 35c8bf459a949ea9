import type { GateKind } from '../../protocol/gate';
import type { Outcome } from '../../protocol/goal';
import { type Cost, leastSamples, type Rate, type ReworkCause } from '../../protocol/insights';

export interface ClosedGoal {
  closedAtMs: number;
  outcome: Outcome;
  /** With its project. It only groups Goals, and is in no figure. */
  domain: string;
  arena: boolean;
  /** `null` if an agent worked on its owner's subscription, or remotely. */
  microUsd: number | null;
  rework: ReworkCause[];
}

export interface ClosedGate {
  kind: GateKind;
  waitMs: number;
  by: 'people' | 'rule' | 'expiry';
}

/** A cancel is the requester's change of mind, and `unchanged` had nothing to adopt. */
export function couldBeAdopted({ outcome }: ClosedGoal): boolean {
  return outcome !== 'cancelled' && outcome !== 'unchanged';
}

export function stands({ outcome, rework }: ClosedGoal): boolean {
  return outcome === 'adopted' && !rework.includes('takenBack');
}

const z95 = 1.96;

export function rateOf(count: number, of: number): Rate {
  if (of < leastSamples.toShow) return { count, of, share: null, low: null, high: null };
  const share = count / of;
  const weight = z95 ** 2 / of;
  const centre = (share + weight / 2) / (1 + weight);
  const reach = (z95 * Math.sqrt((share * (1 - share) + weight / 4) / of)) / (1 + weight);
  const low = count === 0 ? 0 : centre - reach;
  return { count, of, share, low, high: count === of ? 1 : centre + reach };
}

export function adoptionOf(goals: ClosedGoal[]): Rate {
  return rateOf(goals.filter(stands).length, goals.filter(couldBeAdopted).length);
}

export function costOf(goals: ClosedGoal[]): Cost {
  const metered = goals.filter(({ microUsd }) => microUsd !== null);
  const microUsd = metered.reduce((sum, goal) => sum + (goal.microUsd ?? 0), 0);
  const adopted = metered.filter(stands).length;
  return {
    microUsd,
    goals: metered.length,
    adopted,
    microUsdPerAdopted: adopted < leastSamples.toShow ? null : Math.round(microUsd / adopted),
    unmeteredGoals: goals.length - metered.length,
  };
}
