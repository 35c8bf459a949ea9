import { type Comparison, leastSamples, stopRule } from '../../protocol/insights';
import { adoptionOf, type ClosedGoal, costOf, couldBeAdopted } from './samples';

type Side = Comparison['arena'];

// So that exactly 10% better, or exactly 2.5 times the cost, falls on the side that the rule says.
const tidy = (ratio: number): number => Number(ratio.toFixed(9));

/** Arenas against one agent, in the domains that had arenas. */
export function compare(goals: ClosedGoal[]): Comparison {
  const judged = goals.filter(couldBeAdopted);
  const arenas = judged.filter((goal) => goal.arena);
  const domains = new Set(arenas.map(({ domain }) => domain));
  const arena = sideOf(arenas);
  const single = sideOf(judged.filter((goal) => !goal.arena && domains.has(goal.domain)));
  const sides = { arena, single };
  if (Math.min(arena.adoption.of, single.adoption.of) < leastSamples.toCompare) {
    return { ...sides, gain: null, costRatio: null, verdict: 'too_little_data' };
  }

  const gain = tidy(ratioOf(arena.adoption.share ?? 0, single.adoption.share ?? 0) - 1);
  const shown = (ratio: number): number | null => (Number.isFinite(ratio) ? ratio : null);
  if (Math.min(arena.meteredGoals, single.meteredGoals) < leastSamples.toCompare) {
    const verdict = gain < stopRule.leastGain ? 'cost_unknown' : 'keep';
    return { ...sides, gain: shown(gain), costRatio: null, verdict };
  }
  const costRatio = tidy(ratioOf(arena.microUsdPerGoal ?? 0, single.microUsdPerGoal ?? 0));
  const stop = gain < stopRule.leastGain && costRatio > stopRule.mostCostRatio;
  return {
    ...sides,
    gain: shown(gain),
    costRatio: shown(costRatio),
    verdict: stop ? 'stop' : 'keep',
  };
}

function sideOf(goals: ClosedGoal[]): Side {
  const { microUsd, goals: meteredGoals } = costOf(goals);
  const known = meteredGoals >= leastSamples.toShow;
  return {
    adoption: adoptionOf(goals),
    meteredGoals,
    microUsdPerGoal: known ? Math.round(microUsd / meteredGoals) : null,
  };
}

/** Nothing is as much as nothing. */
function ratioOf(amount: number, other: number): number {
  return amount === other ? 1 : amount / other;
}
