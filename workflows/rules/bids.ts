import type { RoleClaim } from '../protocol/arena';
import type { ArenaView } from '../protocol/arena-views';
import type { Goal } from '../protocol/goal';
import { WRITER } from '../protocol/member-names';
import { budgetOfClaim } from './bids-budget';
import { draftBid, type Frame, type Lineup } from './bids-contract';
import { type Candidate, teamOf, whyNotInTeam } from './bids-team';
import { limitsOf } from './budget-caps';
import { takesPart } from './duty';

const MOST_CLAIMS_OF_ONE_AGENT = 12;

/** One round, in the order of publication. */
export interface Bidding extends Frame {
  proposals: Lineup['proposal'][];
  claims: RoleClaim[];
}

/** For each Proposal, its writer alone, and then a team if the claims make one. */
export function assembleBids(bidding: Bidding): Pick<ArenaView, 'bids' | 'leftOut'> {
  const all = bidding.claims.map((claim) => candidateOf(claim, bidding));
  const fit = all.filter((candidate) => whyUnfit(candidate, all, bidding) === null);
  const lineups = bidding.proposals.flatMap((proposal) => lineupFor(proposal, fit, bidding) ?? []);
  const bids = lineups.flatMap((lineup) => [
    draftBid(bidding, { ...lineup, team: [] }),
    ...(lineup.team.length > 0 ? [draftBid(bidding, lineup)] : []),
  ]);
  const used = new Set(lineups.flatMap(({ team, writerClaim }) => [...team, writerClaim]));
  const leftOut = all
    .filter((candidate) => !used.has(candidate))
    .map((candidate) => ({
      agent: candidate.agent,
      role: candidate.role,
      reason: whyUnfit(candidate, all, bidding) ?? whyPassedOver(candidate, lineups, bidding),
    }));
  return { bids, leftOut };
}

function candidateOf(claim: RoleClaim, { goal, left }: Bidding): Candidate {
  return {
    claim,
    agent: claim.agent,
    role: claim.role.toLowerCase(),
    dependsOn: [...new Set(claim.dependsOn.filter(Boolean).map((role) => role.toLowerCase()))],
    budget: budgetOfClaim(claim, left, limitsOf(goal.submission.budget.perAgent ?? {})),
  };
}

function whyUnfit(candidate: Candidate, all: Candidate[], bidding: Bidding): string | null {
  const { agent, claim } = candidate;
  if (agent === bidding.goal.reviewer) return 'The reviewer is no member of the team.';
  if (!executes(bidding.goal, agent)) return 'Its agent does not take part in the execute phase.';
  if (claim.proposal !== null && !bidding.proposals.some(({ id }) => id === claim.proposal)) {
    return 'It names a Proposal that this round does not have.';
  }
  const position = all.filter((other) => other.agent === agent).indexOf(candidate);
  return position < MOST_CLAIMS_OF_ONE_AGENT
    ? null
    : `Only an agent's first ${MOST_CLAIMS_OF_ONE_AGENT} claims count.`;
}

/** `null` if nobody could write it. */
function lineupFor(
  proposal: Lineup['proposal'],
  fit: Candidate[],
  { goal, left }: Bidding,
): Lineup | null {
  const offers = [proposal.id, null].flatMap((id) =>
    fit.filter(({ claim }) => claim.proposal === id),
  );
  const toWrite = offers.filter(({ role }) => role === WRITER);
  const { fallback, arena } = goal.submission;
  const writer = [
    proposal.agent,
    ...toWrite.map(({ agent }) => agent),
    ...fallback,
    ...(arena?.agents ?? []),
  ].find((agent) => agent !== goal.reviewer && executes(goal, agent));
  if (writer === undefined) return null;
  const reserves = offers.filter(({ agent, role }) => role !== WRITER && agent !== writer);
  const writerClaim = toWrite.find(({ agent }) => agent === writer);
  return { proposal, writer, writerClaim, team: teamOf(reserves, left), reserves };
}

function whyPassedOver(candidate: Candidate, lineups: Lineup[], { left }: Bidding): string {
  if (candidate.role === WRITER) return 'A bid has one writer, and its proposer comes first.';
  const reasons = lineups
    .filter(({ reserves }) => reserves.includes(candidate))
    .map(({ team, reserves }) => whyNotInTeam(candidate, team, reserves, left));
  return [...new Set(reasons)].join(' ') || 'Its agent is the writer, and takes no second role.';
}

function executes({ roster }: Goal, name: string): boolean {
  return roster.some(({ agent }) => agent.name === name && takesPart(agent, 'execute'));
}
