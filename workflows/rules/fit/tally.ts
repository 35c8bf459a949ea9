import type { EvidenceLevel } from '../../protocol/evidence';

/** How much of one Goal's worth of evidence a result is. */
export const weightOf: Record<EvidenceLevel, number> = {
  declared: 0,
  observed: 0.5,
  reproduced: 0.8,
  accepted: 1,
};

/** A first choice and three fallbacks. */
export const MOST_IN_ORDER = 4;

/** The results of one agent in one domain, after the same others had failed. */
export interface Tally {
  agent: string;
  domain: string;
  /** The agents that had failed at those Goals before it, in order. */
  after: string[];
  /** Whether the agent's present version had them. */
  current: boolean;
  goals: number;
  solved: number;
  /** The same two, with each result weighted by its level of Evidence. */
  weight: number;
  solvedWeight: number;
  /** The Goals whose cost is known, and what they cost together. */
  priced: number;
  microUsd: number;
}

export function sumOf<T>(items: T[], amount: (item: T) => number): number {
  return items.reduce((sum, item) => sum + amount(item), 0);
}

/** All that an agent's earlier versions did weighs no more than this many Goals. */
const earlierVersionsGoals = 4;

/** They hint at how the present version will do. Another model has another price, so their costs go. */
export function withEarlierVersionsFaded(tallies: Tally[]): Tally[] {
  const earlier = tallies.filter(({ current }) => !current);
  return tallies.map((tally) => {
    if (tally.current) return tally;
    const goals = sumOf(earlier, (each) => (each.agent === tally.agent ? each.goals : 0));
    const share = Math.min(0.5, earlierVersionsGoals / goals);
    const [weight, solvedWeight] = [tally.weight * share, tally.solvedWeight * share];
    return { ...tally, weight, solvedWeight, priced: 0, microUsd: 0 };
  });
}
