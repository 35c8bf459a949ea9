import type { Challenge, Proposal } from '../protocol/arena';
import type { Digest } from '../protocol/primitives';
import type { Dissent, Review } from '../protocol/review';
import { contractIn } from './contract';
import { artifactIn, eventsOf, type Story, workAfter } from './story';

/** A review is of a tree, so it holds for every Artifact with those files. */
export function reviewOf(story: Story, artifact: Digest | null): Review | null {
  const tree = artifactIn(story, artifact)?.tree;
  if (!tree) return null;
  const found = eventsOf(story, 'review.published').findLast(
    ({ content }) => artifactIn(story, content.artifact)?.tree === tree,
  );
  return found?.content ?? null;
}

/** The Challenges to the selected Proposal, then the findings of a failed review of the Artifact. */
export function openDissent(story: Story, artifact: Digest | null = workAfter(story)): Dissent[] {
  const challenges = contractedIn(story)?.challenges ?? [];
  const review = reviewOf(story, artifact);
  return [
    ...challenges.map(
      ({ agent, kind, about, claim }): Dissent => ({
        from: 'challenge',
        agent,
        kind,
        about,
        claim,
      }),
    ),
    ...(review ? dissentIn(review) : []),
  ];
}

export function dissentIn({ verdict, agent, findings }: Review): Dissent[] {
  if (verdict === 'pass') return [];
  const claims = findings.length > 0 ? findings : ['It failed the change, and gave no reason.'];
  return claims.map((claim) => ({ from: 'review', agent, kind: '', about: '', claim }));
}

/** The Proposal that the Contract carries out, with the Challenges to it. */
export function contractedIn(story: Story): { proposal: Proposal; challenges: Challenge[] } | null {
  const digest = contractIn(story)?.proposal;
  const published = eventsOf(story, 'proposal.published');
  const proposal = published.find(({ link }) => link.content === digest)?.content;
  if (!proposal) return null;
  const challenges = eventsOf(story, 'challenge.published')
    .map(({ content }) => content)
    .filter((each) => each.round === proposal.round && each.proposal === proposal.id);
  return { proposal, challenges };
}
