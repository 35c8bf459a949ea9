import type { Lineup, Placing, Sample } from '../../protocol/fit';
import type { AgentSummary } from '../../protocol/fit-views';
import type { Cause, FitRole } from '../../protocol/reputation';
import { formatUsd, plural } from '../wording';

// How Fit reads, the same in the CLI, the console and Receipts.

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** `7 of 9 (45–94%)`. */
export function formatSample({ goals, solved, low, high }: Sample): string {
  return goals === 0
    ? 'none yet'
    : `${solved} of ${goals} (${Math.round(low * 100)}–${percent(high)})`;
}

export function formatMeanCost(microUsd: number | null, metered: boolean): string {
  if (!metered) return 'unmetered';
  return microUsd === null ? 'unknown' : formatUsd(microUsd);
}

export function describeEvidence(
  { inDomain, overall, microUsd, metered }: Placing,
  domain: string,
): string {
  if (overall.goals === 0) return metered ? 'No results yet.' : 'No results yet. Unmetered.';
  const elsewhere =
    overall.goals > inDomain.goals ? ` In all domains: ${formatSample(overall)}.` : '';
  return `In ${domain}: ${formatSample(inDomain)}.${elsewhere} Cost a Goal: ${formatMeanCost(microUsd, metered)}.`;
}

/** What an agent's record leaves out or takes in; empty if there is nothing to say. */
export function describeSources({ records, earlierResults, sharedResults }: AgentSummary): string {
  return [
    records.length === 0 && 'This version has no results yet.',
    sharedResults > 0 &&
      `It includes ${plural(sharedResults, 'result')} that other projects share.`,
    earlierResults > 0 &&
      `Earlier versions had ${plural(earlierResults, 'result')}, which count for little.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function placeIn({ role }: Lineup, position: number): string {
  if (role !== 'writer') return roleLabels[role];
  return position === 0 ? 'First choice' : `Fallback ${position}`;
}

export const roleLabels: Record<FitRole, string> = {
  writer: 'Writer',
  reviewer: 'Reviewer',
  proposer: 'Proposer',
  member: 'Team member',
  team: 'Team',
};

export const causeLabels: Record<Cause, string> = {
  checks_passed: 'its checks passed',
  checks_failed: 'its work failed verification',
  approved: 'people approved the work',
  rejected: 'people rejected the work',
  selected: 'people chose its Proposal',
  passed_over: 'people chose another Proposal',
  upheld: 'people agreed with its review',
  overruled: 'people disagreed with its review',
  broke_down: 'it crashed, timed out or answered out of shape',
  gave_up: 'it gave up',
  overspent: 'it ran out of budget',
  delivered_nothing: 'it delivered nothing usable',
  merged: 'the pull request was merged',
  closed: 'the pull request was closed',
  reverted: 'the work was reverted',
};
