import type { Sample } from '../../protocol/fit';
import { sumOf, type Tally } from './tally';

/** With fewer Goals than this, a share says little, and every view says so. */
export const ENOUGH_GOALS = 5;

const deviations = 1.96;

/** Wilson's interval, which stays sensible for few Goals and for shares near 0 and 1. */
export function sampleOf(tallies: Tally[]): Sample {
  const goals = sumOf(tallies, (tally) => tally.goals);
  const solved = sumOf(tallies, (tally) => tally.solved);
  if (goals === 0) return { goals, solved, low: 0, high: 1 };
  const padded = goals + deviations ** 2;
  const middle = (solved + deviations ** 2 / 2) / padded;
  const half =
    (deviations * Math.sqrt((solved * (goals - solved)) / goals + deviations ** 2 / 4)) / padded;
  return { goals, solved, low: rounded(Math.max(0, middle - half)), high: rounded(middle + half) };
}

export function meanMicroUsd(tallies: Tally[]): number | null {
  const priced = sumOf(tallies, (tally) => tally.priced);
  return priced > 0 ? Math.round(sumOf(tallies, (tally) => tally.microUsd) / priced) : null;
}

export function rounded(share: number): number {
  return Math.round(share * 1000) / 1000;
}
