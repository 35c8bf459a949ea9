import type { Capsule } from '../protocol/capsule';
import type { Handoff } from '../protocol/contract';
import type { Duty } from '../protocol/duty';
import { WRITER } from '../protocol/member-names';
import type { Turn } from '../protocol/turn';
import { excerpt } from './checks';
import { contractIn, memberIn } from './contract';
import { contractedIn, dissentIn } from './dissent';
import { sameDuty } from './duty';
import { artifactIn, eventsOf, gatesIn, type Story } from './story';

// What the writer, the other members and the reviewer may each know.

export type TeamDuty = Extract<Duty, { kind: 'write' | 'assist' | 'review' }>;

const HANDOFF_CHARACTERS = 6000;
const MOST_CITATIONS = 20;

export function handoffOf({ duty, answer, agent, number }: Turn): Handoff | null {
  if (duty.kind !== 'assist' || answer?.kind !== 'done') return null;
  return {
    version: 1,
    role: duty.role,
    agent,
    turn: number,
    summary: excerpt(answer.summary, HANDOFF_CHARACTERS),
    citations: answer.citations.slice(0, MOST_CITATIONS).map((citation) => excerpt(citation, 300)),
  };
}

/** The story without the turns of other duties, the losers' work, and what was asked about either. */
export function storyFor(story: Story, duty: TeamDuty): Story {
  const trial = artifactIn(story, contractedIn(story)?.proposal.trial ?? null);
  const turns = eventsOf(story, 'turn.ended').map(({ content }) => content);
  const numbersOf = (wanted: TeamDuty): number[] =>
    turns.filter((turn) => sameDuty(turn.duty, wanted)).map(({ number }) => number);
  const writing = [...numbersOf({ kind: 'write' }), ...(trial ? [trial.turn] : [])];
  const own = duty.kind === 'write' ? writing : numbersOf(duty);
  // What people answered the writer is part of what they want, which the reviewer must know.
  const asking = duty.kind === 'review' ? [...own, ...writing] : own;
  const isWriters = (digest: string | null): boolean =>
    digest === null || writing.includes(artifactIn(story, digest)?.turn ?? 0);
  const hiddenGates = gatesIn(story)
    .filter(({ request }) =>
      request.kind === 'question'
        ? !asking.includes(request.turn)
        : request.kind === 'action' && duty.kind !== 'write',
    )
    .map(({ id }) => id);

  return story.filter((event) => {
    switch (event.type) {
      case 'turn.ended':
        return own.includes(event.content.number);
      case 'artifact.published':
        return isWriters(event.link.content);
      case 'tree.verified':
      case 'evidence.recorded':
        return isWriters(event.content.artifact);
      case 'gate.opened':
        return !hiddenGates.includes(event.content.id);
      case 'gate.decided':
        return !hiddenGates.includes(event.content.gate);
      default:
        return true;
    }
  });
}

/** The Handoffs of the roles that this one depends on. */
export function handoffsFor(story: Story, role: string): NonNullable<Capsule['handoffs']> {
  const made = eventsOf(story, 'handoff.made').map(({ content }) => content);
  return (memberIn(story, role)?.dependsOn ?? []).flatMap((needed) => {
    const handoff = made.find((each) => each.role === needed);
    return handoff
      ? [{ role: needed, summary: handoff.summary, citations: handoff.citations }]
      : [];
  });
}

/** A role starts once those before it have ended, so a Handoff that is missing will never come. */
export function missingHandoffs(story: Story, role: string): Capsule['failures'] {
  const made = eventsOf(story, 'handoff.made').map(({ content }) => content.role);
  const needed = memberIn(story, role)?.dependsOn ?? [];
  return (contractIn(story)?.members ?? [])
    .filter((member) => (role === WRITER ? member.role !== WRITER : needed.includes(member.role)))
    .filter((member) => !made.includes(member.role))
    .map(({ role: missing, scope }) => ({
      name: `role ${missing}`,
      diagnostic:
        `No agent finished this part of the work, so do without its Handoff. ${scope}`.trim(),
    }));
}

/** What the latest review found, if it failed. */
export function reviewFailures(story: Story): Capsule['failures'] {
  const review = eventsOf(story, 'review.published').at(-1)?.content;
  const findings = review ? dissentIn(review).map(({ claim }) => `- ${claim}`) : [];
  if (findings.length === 0) return [];
  const lead = 'The checks passed, and then a reviewer failed the change:';
  return [{ name: 'review', diagnostic: [lead, ...findings].join('\n') }];
}
