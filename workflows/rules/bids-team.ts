import type { RoleClaim } from '../protocol/arena';
import type { Budget } from '../protocol/budget';
import { WRITER } from '../protocol/member-names';
import { leavesWriterEnough } from './bids-budget';
import { listed } from './wording';

const TOO_DEAR = 'Its budget would leave the writer less than half of what is left.';

/** A claim with its roles in lower case, and the budget that it would get. */
export interface Candidate {
  claim: RoleClaim;
  agent: string;
  role: string;
  dependsOn: string[];
  budget: Budget;
}

/** The first pair that can work beside the writer, or else the first one, in dependency order. */
export function teamOf(candidates: Candidate[], left: Budget): Candidate[] {
  const pairs = candidates.flatMap((first, position) =>
    candidates
      .slice(position + 1)
      .map((second) => (first.dependsOn.includes(second.role) ? [second, first] : [first, second])),
  );
  const teams = [...pairs, ...candidates.map((candidate) => [candidate])];
  return teams.find((team) => canWork(team, left)) ?? [];
}

/** Each member waits only for those before it, so no role is missing and there is no cycle. */
function canWork(team: Candidate[], left: Budget): boolean {
  const follows = (member: Candidate, earlier: Candidate[]): boolean =>
    earlier.every(({ agent, role }) => agent !== member.agent && role !== member.role) &&
    member.dependsOn.every((needed) => earlier.some(({ role }) => role === needed));
  return (
    team.every((member, position) => follows(member, team.slice(0, position))) &&
    leavesWriterEnough(
      team.map(({ budget }) => budget),
      left,
    )
  );
}

/** For a candidate that `teamOf` passed over. */
export function whyNotInTeam(
  candidate: Candidate,
  team: Candidate[],
  candidates: Candidate[],
  left: Budget,
): string {
  const { agent, role, dependsOn, budget } = candidate;
  if (dependsOn.includes(WRITER)) return 'It depends on the writer, who works last.';
  const waitsForIt = (other: Candidate): boolean =>
    dependsOn.includes(other.role) && other.dependsOn.includes(role);
  if (candidates.some(waitsForIt)) return 'Its dependencies form a cycle.';
  if (!leavesWriterEnough([budget], left)) return TOO_DEAR;
  const missing = dependsOn.filter((needed) => !team.some((member) => member.role === needed));
  if (missing.length > 0) return `It depends on a role that the team lacks: ${listed(missing)}.`;
  if (team.some((member) => member.role === role)) return 'An earlier claim has that role.';
  if (team.some((member) => member.agent === agent)) return 'Its agent has another role.';
  return team.length === 2 ? 'A team has at most three members.' : TOO_DEAR;
}
