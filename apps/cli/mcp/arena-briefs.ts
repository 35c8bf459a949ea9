import type { Challenge, Proposal, TrialResult } from '@countersign/workflows/protocol/arena';
import type { ArenaView } from '@countersign/workflows/protocol/arena-views';
import type { Receipt } from '@countersign/workflows/protocol/receipt';
import type { Dissent, Review } from '@countersign/workflows/protocol/review';
import type { GoalView } from '@countersign/workflows/protocol/views';
import { cut, some } from './cut';

// All of this is agents' text, and belongs under `untrusted`.

export function briefOfArena(arena: ArenaView | null): object | undefined {
  if (!arena) return undefined;
  const { round, selected, authorsHidden } = arena;
  return {
    ...{ round, selected, authorsHidden },
    proposals: arena.proposals.map((proposal) => ({
      ...briefOfProposal(proposal, proposal.trial, arena.challenges),
      standing: proposal.standing,
      files: proposal.trial?.change.files.length,
      spent: proposal.spent,
    })),
    options: some(arena.bids, ({ id, proposal, members }) => ({
      ...{ id, proposal },
      members: members.map(briefOfMember),
    })),
    absent: some(arena.absent, (one) => ({ ...one, reason: cut(one.reason) })),
  };
}

export function briefOfRounds({ proposals, challenges, absent }: Receipt): object {
  if (proposals.length + absent.length === 0) return {};
  return {
    proposals: some(proposals, (proposal) => ({
      ...briefOfProposal(proposal, proposal.result, challenges),
      round: proposal.round,
      selected: proposal.selected,
    })),
    absent: some(absent, (one) => ({ ...one, reason: cut(one.reason) })),
  };
}

function briefOfProposal(
  { id, round, agent, approach, risks }: Omit<Proposal, 'trial'>,
  trial: TrialResult | null,
  challenges: Challenge[],
): object {
  const against = challenges.filter((one) => one.proposal === id && one.round === round);
  return {
    ...{ id, agent, approach: cut(approach), risks: cut(risks.join('\n')) },
    trial: trial && {
      passed: trial.passed,
      checks: trial.checks,
      editsTests: trial.editedTests.length > 0,
    },
    challenges: some(against, briefOfObjection),
  };
}

export function briefOfTeam({ contract }: Pick<GoalView, 'contract'>): object | undefined {
  if (!contract) return undefined;
  return { members: contract.members.map(briefOfMember), reviewer: contract.reviewer };
}

function briefOfMember({ agent, role, scope }: Record<'agent' | 'role' | 'scope', string>): object {
  return { agent, role: cut(role), scope: cut(scope) };
}

export function briefOfHandoffs({ handoffs }: Pick<GoalView, 'handoffs'>): (object | string)[] {
  return some(handoffs, ({ agent, role, summary }) => ({
    agent,
    role: cut(role),
    summary: cut(summary),
  }));
}

export function briefOfJudgement(reviews: Review[], dissent: Dissent[]): object {
  return {
    reviews: some(reviews, ({ agent, turn, verdict, findings, preferences }) => ({
      ...{ agent, turn, verdict, findings: cut(findings.join('\n')) },
      preferences: some(preferences, ({ preference, met, note }) => {
        return { preference: cut(preference), met, note: cut(note) };
      }),
    })),
    dissent: some(dissent, briefOfObjection),
  };
}

function briefOfObjection({ agent, kind, about, claim }: Omit<Dissent, 'from'>): object {
  return { agent, kind, about: cut(about), claim: cut(claim) };
}
