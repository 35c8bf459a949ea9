import {
  type Comparison,
  type Insights,
  leastSamples,
  type Rate,
  type ReworkCause,
  stopRule,
} from '../../protocol/insights';
import { formatDuration, formatUsd, plural } from '../wording';

// How the figures read, the same in the CLI and the console.

/** `value` is `null` with too little data, and `detail` then says how much is needed. */
export interface Told {
  title: string;
  value: string | null;
  detail: string;
}

export const reworkLabels: Record<ReworkCause, string> = {
  checks: 'Failed its checks',
  review: 'Failed its review',
  revision: 'Sent back by a person',
  takeover: 'A fallback took over',
  takenBack: 'Reverted or closed',
};

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function intervalOf({ low, high }: Rate): string {
  return low === null || high === null ? '' : `95% interval ${percent(low)} to ${percent(high)}`;
}

function tooFew(noun: string, has: number): string {
  return `It takes ${plural(leastSamples.toShow, noun)}, and there ${has === 1 ? 'is' : 'are'} ${has}.`;
}

function sentences(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join(' ');
}

export function tellAdoption({ adoption }: Insights): Told {
  const { share, count, of } = adoption;
  const title = 'Adoption rate';
  if (share === null) return { title, value: null, detail: tooFew('finished Goal', of) };
  const detail = `${count} of ${plural(of, 'Goal')} ended in a result that still stands (${intervalOf(adoption)}).`;
  return { title, value: percent(share), detail };
}

export function tellCost({ cost }: Insights): Told {
  const { microUsdPerAdopted, microUsd, goals, adopted, unmeteredGoals } = cost;
  return {
    title: 'Cost per adopted result',
    value: microUsdPerAdopted === null ? null : formatUsd(microUsdPerAdopted),
    detail: sentences(
      microUsdPerAdopted === null
        ? tooFew('metered adopted result', adopted)
        : `${formatUsd(microUsd)} on ${plural(goals, 'Goal')}, failures included, for ${plural(adopted, 'result')}.`,
      unmeteredGoals > 0 && `Left out: ${plural(unmeteredGoals, 'unmetered Goal')}.`,
    ),
  };
}

export function tellWaiting({ waiting }: Insights): Told {
  const { gates, medianMs, p90Ms, decidedByRule, expired, open, oldestOpenMs } = waiting;
  return {
    title: 'Waiting at gates',
    value: medianMs === null ? null : formatDuration(medianMs),
    detail: sentences(
      p90Ms === null
        ? tooFew('closed gate', gates)
        : `The median of ${plural(gates, 'gate')}. Nine in ten closed within ${formatDuration(p90Ms)}.`,
      expired > 0 && `${expired} expired.`,
      decidedByRule > 0 && `Rules decided ${decidedByRule} more at once.`,
      oldestOpenMs !== null && `Open now: ${open}, the oldest for ${formatDuration(oldestOpenMs)}.`,
    ),
  };
}

export function tellRework({ rework }: Insights): Told {
  const { share, count, of } = rework;
  const title = 'Rework';
  if (share === null) return { title, value: null, detail: tooFew('finished Goal', of) };
  const detail = `${count} of ${plural(of, 'Goal')} had work done again or taken back (${intervalOf(rework)}).`;
  return { title, value: percent(share), detail };
}

export const STOP_RULE = `Stop rule: less than ${percent(stopRule.leastGain)} better, at more than ${stopRule.mostCostRatio} times the cost.`;

export function tellComparison({ comparison }: Insights): Told {
  const { arena, single, verdict } = comparison;
  const title = 'Arena against one agent';
  if (verdict === 'too_little_data') {
    const detail = `It takes ${leastSamples.toCompare} finished Goals on each side, in the same domains. There are ${arena.adoption.of} with an arena and ${single.adoption.of} without.`;
    return { title, value: null, detail };
  }
  const values = {
    stop: 'Use one agent with a reviewer',
    keep: 'The stop rule is not met',
    cost_unknown: 'The stop rule cannot be judged',
  };
  const [a, b] = [arena.adoption, single.adoption];
  const overlap = (a.low ?? 0) <= (b.high ?? 1) && (b.low ?? 0) <= (a.high ?? 1);
  const detail = sentences(
    `Arenas ${gainOf(comparison)}, ${costOf(comparison)}.`,
    overlap && 'The two intervals overlap, so a difference in adoption may be chance.',
  );
  return { title, value: values[verdict], detail };
}

function gainOf({ gain }: Comparison): string {
  if (gain === null) return 'had results adopted where one agent had none';
  if (gain === 0) return 'did as well as one agent';
  const amount = Number((Math.abs(gain) * 100).toFixed(1));
  return `did ${amount}% ${gain > 0 ? 'better' : 'worse'} than one agent`;
}

function costOf({ costRatio, arena, single }: Comparison): string {
  if (costRatio !== null) return `at ${Number(costRatio.toFixed(2))} times the cost`;
  return Math.min(arena.meteredGoals, single.meteredGoals) < leastSamples.toCompare
    ? 'at a cost that is unknown, since too few of the Goals were metered'
    : 'and cost money where one agent cost none';
}
