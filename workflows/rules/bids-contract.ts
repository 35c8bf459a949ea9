import type { Proposal } from '../protocol/arena';
import type { BidView } from '../protocol/arena-views';
import type { Budget } from '../protocol/budget';
import type { Contract } from '../protocol/contract';
import type { Goal } from '../protocol/goal';
import { WRITER } from '../protocol/member-names';
import type { Digest } from '../protocol/primitives';
import { capped } from './bids-budget';
import type { Candidate } from './bids-team';
import { limitsOf } from './budget-caps';
import { contractFor } from './contract';

/** Who would carry out one Proposal. */
export interface Lineup {
  proposal: Proposal & { digest: Digest };
  writer: string;
  /** The writer's own claim to write, if it made one. */
  writerClaim: Candidate | undefined;
  team: Candidate[];
  /** Other claims, whose agents may take over a member's role. */
  reserves: Candidate[];
}

export interface Frame {
  goal: Goal;
  goalDigest: Digest;
  /** What is left of the Goal's budget. */
  left: Budget;
}

export function draftBid(frame: Frame, lineup: Lineup): BidView {
  const { proposal, team, writerClaim } = lineup;
  const contract = draftContract(frame, lineup);
  const claims = team.map(({ claim }) => claim);
  const estimates = [proposal.estimate, ...claims.map(({ budget }) => budget)];
  const limits = [...team, ...(writerClaim ? [writerClaim] : [])].flatMap(({ role, claim }) =>
    claim.limits.map((limit) => `${role}: ${limit}`),
  );
  return {
    version: 1,
    round: proposal.round,
    id: team.length > 0 ? `${proposal.id}-team` : proposal.id,
    proposal: proposal.id,
    members: contract.members.map(({ agent, role, scope, dependsOn, budget }) => ({
      agent,
      role,
      scope,
      dependsOn,
      budget,
    })),
    estimate: {
      usd: sumIfKnown(estimates.map(({ usd }) => usd)),
      minutes: sumIfKnown(estimates.map(({ minutes }) => minutes)),
    },
    risks: [...proposal.risks, ...limits],
    contract,
  };
}

function draftContract({ goal, goalDigest, left }: Frame, lineup: Lineup): Contract {
  const { proposal, writer, writerClaim, team, reserves } = lineup;
  const plain = contractFor(goal, goalDigest);
  const [model] = plain.members;
  if (!model) throw new Error('A Contract has a writer');
  const busy = [writer, goal.reviewer, ...team.map(({ agent }) => agent)];
  const free = (agents: string[]): string[] =>
    [...new Set(agents)].filter((agent) => !busy.includes(agent));
  const takeover = free(goal.submission.fallback);
  const claimantsOf = (role: string): string[] =>
    reserves.filter((other) => other.role === role).map(({ agent }) => agent);
  const inputs = [...model.inputs, proposal.digest];

  const members: Contract['members'] = team.map(({ agent, role, dependsOn, budget, claim }) => ({
    agent,
    role,
    scope: claim.scope,
    dependsOn,
    takeover: free([...claimantsOf(role), ...takeover]),
    inputs,
    artifacts: ['report'],
    evidence: [],
    grant: { ...model.grant, write: [] },
    budget,
  }));
  // The writer may use whatever the others leave.
  members.push({
    ...model,
    agent: writer,
    role: WRITER,
    scope: writerClaim?.claim.scope ?? '',
    dependsOn: team.map(({ role }) => role),
    takeover,
    inputs: proposal.trial ? [...inputs, proposal.trial] : inputs,
    budget: capped(left, limitsOf(goal.submission.budget.perAgent ?? {})),
  });
  return { ...plain, members, proposal: proposal.digest, writer, takeover };
}

function sumIfKnown(amounts: (number | null)[]): number | null {
  const known = amounts.filter((amount) => amount !== null);
  if (known.length < amounts.length) return null;
  const sum = known.reduce((total, amount) => total + amount, 0);
  return Number.isFinite(sum) ? Number(sum.toFixed(6)) : null;
}
