import type { Absentee, Barrier, BarrierKind, Proposal } from '../protocol/arena';
import type { Goal } from '../protocol/goal';
import type { Round } from './barrier';
import { takesPart } from './duty';

type Seats = Barrier['seats'];
type Authored = Pick<Proposal, 'id' | 'agent'>;

const MOST_ASSIGNED = 3;

/** Who is asked at a barrier, and about which Proposals. With no seats, the barrier is skipped. */
export function seatsAt(goal: Goal, kind: BarrierKind, { proposals, absent }: Round): Seats {
  const agents = goal.roster
    .map(({ agent }) => agent)
    .filter((agent) => goal.submission.arena?.agents.includes(agent.name) && takesPart(agent, kind))
    .map(({ name }) => name)
    .filter((name) => !absent.some((absentee) => absentee.agent === name && isOut(absentee)));
  switch (kind) {
    case 'propose':
      return agents.map((agent) => ({ agent, proposals: [] }));
    case 'challenge':
      return assignChallenges(proposals, agents);
    case 'bid': {
      // The proposer alone is a bid already, so bids are worth asking for only if another can join.
      const anyTeam = agents.some((name) => proposals.some(({ agent }) => agent !== name));
      const ids = proposals.map(({ id }) => id);
      return anyTeam ? agents.map((agent) => ({ agent, proposals: ids })) : [];
    }
  }
}

/** Nobody waits twice in one round for an agent that hung, could not run or has no budget. */
function isOut({ barrier, cause }: Absentee): boolean {
  return cause === 'late' || cause === 'exhausted' || (cause === 'failed' && barrier === 'propose');
}

/**
 * Deals the Proposals out evenly, and never to their authors. A challenger gets more than three only
 * when a Proposal would otherwise go to nobody.
 */
export function assignChallenges(proposals: Authored[], challengers: string[]): Seats {
  const hands = challengers.map((agent) => ({ agent, held: new Set<Authored>() }));
  const deal = (proposal: Authored, most: number): void => {
    const [emptiest] = hands
      .filter(({ agent, held }) => agent !== proposal.agent && !held.has(proposal))
      .filter(({ held }) => held.size < most)
      .sort((a, b) => a.held.size - b.held.size);
    emptiest?.held.add(proposal);
  };
  for (const proposal of proposals) deal(proposal, Number.POSITIVE_INFINITY);
  for (const _ of challengers) for (const proposal of proposals) deal(proposal, MOST_ASSIGNED);
  return hands
    .filter(({ held }) => held.size > 0)
    .map(({ agent, held }) => ({
      agent,
      proposals: proposals.filter((proposal) => held.has(proposal)).map(({ id }) => id),
    }));
}
