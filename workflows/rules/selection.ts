import type { Selection } from '../arena/selection';
import type { Proposal, TeamBid } from '../protocol/arena';
import type { Contract } from '../protocol/contract';
import type { SelectRequest } from '../protocol/gate';
import { WRITER } from '../protocol/member-names';
import type { Digest } from '../protocol/primitives';
import { failureOf } from './checks';
import { artifactIn, eventsOf, gatesIn, type Story, verificationOf } from './story';

export function bidsIn(story: Story, round: number): TeamBid[] {
  return eventsOf(story, 'bid.assembled')
    .map(({ content }) => content)
    .filter((bid) => bid.round === round);
}

/** What the round's `select` gate asks, once it has opened. */
export function selectRequestIn(story: Story, round: number): SelectRequest | undefined {
  return gatesIn(story)
    .flatMap(({ request }) => (request.kind === 'select' ? [request] : []))
    .find((request) => request.round === round);
}

export function leftOutIn(story: Story, round: number): SelectRequest['leftOut'] {
  return selectRequestIn(story, round)?.leftOut ?? [];
}

/** An approval ends the arena, so it is always of the last round. */
export function selectedIn(
  story: Story,
): { bid: TeamBid; proposal: Proposal & { digest: Digest } } | null {
  const decision = eventsOf(story, 'gate.decided').find(
    ({ content }) => content.kind === 'select' && content.status === 'approved',
  )?.content;
  const bid = eventsOf(story, 'bid.assembled').findLast(
    ({ content }) => content.id === decision?.choice,
  )?.content;
  const published = eventsOf(story, 'proposal.published').find(
    ({ content }) => content.round === bid?.round && content.id === bid.proposal,
  );
  if (!bid || !published) return null;
  return { bid, proposal: { ...published.content, digest: published.link.content } };
}

export function selectionOf(story: Story, contract: Contract): Selection {
  const trial = artifactIn(story, selectedIn(story)?.proposal.trial ?? null);
  const verification = trial && verificationOf(story, trial.digest);
  return {
    agents: [contract.writer, ...contract.takeover],
    members: contract.members
      .filter(({ role }) => role !== WRITER)
      .map(({ role, agent, takeover, dependsOn }) => ({
        role,
        agents: [agent, ...takeover],
        dependsOn,
      })),
    trial: trial && {
      work: { artifact: trial.digest, tree: trial.tree },
      verified: verification !== null,
      failure: verification && failureOf(verification),
    },
  };
}
