import type { BarrierKind, TeamBid, TrialResult } from '@countersign/workflows/protocol/arena';
import type { ProposalView } from '@countersign/workflows/protocol/arena-views';
import { MICRO_USD_PER_USD } from '@countersign/workflows/protocol/money';
import { formatDuration, formatUsd, plural } from '@countersign/workflows/rules/wording';
import type { State } from '../ui/tone';

export const barrierLabels: Record<BarrierKind, string> = {
  propose: 'Proposals',
  challenge: 'Challenges',
  bid: 'role claims',
};

function formatDollars(usd: number): string {
  return formatUsd(Math.round(usd * MICRO_USD_PER_USD));
}

export function formatEstimate({ usd, minutes }: TeamBid['estimate']): string {
  const parts = [
    usd !== null && formatDollars(usd),
    minutes !== null && formatDuration(minutes * 60_000),
  ];
  return parts.filter(Boolean).join(' and ') || 'None given';
}

export function formatSpent({ usd, unmetered }: ProposalView['spent']): string {
  if (!unmetered) return formatDollars(usd);
  return usd === 0 ? 'unmetered' : `${formatDollars(usd)} plus unmetered work`;
}

/** With no checks, passing means only that the write scope was kept, which earns no colour. */
export function trialState(trial: TrialResult | null): State {
  if (!trial) return { tone: 'plain', label: 'No trial' };
  const { passed, checks } = trial;
  if (passed === null) return { tone: 'waiting', label: 'Not verified' };
  const failed = checks.filter(({ after }) => after === 'failed').length;
  if (!passed)
    return { tone: 'bad', label: failed > 0 ? `${plural(failed, 'check')} failed` : 'Failed' };
  if (checks.length === 0) return { tone: 'plain', label: 'No checks' };
  return { tone: 'good', label: `${plural(checks.length, 'check')} passed` };
}

export function standingState(selected: boolean): State {
  return selected ? { tone: 'good', label: 'Selected' } : { tone: 'plain', label: 'Not selected' };
}

export function describeTeam({ members }: Pick<TeamBid, 'members'>): string {
  const [only, ...others] = members;
  if (only && others.length === 0) return `${only.agent} alone`;
  return members.map(({ agent, role }) => `${agent} as ${role}`).join(', ');
}
