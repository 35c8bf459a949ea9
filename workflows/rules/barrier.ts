import type {
  Absentee,
  Barrier,
  BarrierEnd,
  Challenge,
  Proposal,
  RoleClaim,
  TrialResult,
} from '../protocol/arena';
import type { Duty } from '../protocol/duty';
import type { Digest } from '../protocol/primitives';
import { type EventOf, eventsOf, type Story, verificationOf } from './story';

/** Names one barrier of a Goal. */
export type BarrierName = Pick<Barrier, 'round' | 'kind'>;

/** What a round has published so far, each in the order of publication. */
export interface Round {
  proposals: (Proposal & { digest: Digest })[];
  challenges: Challenge[];
  claims: RoleClaim[];
  absent: Absentee[];
}

/** The barrier that a turn is behind. A trial is part of proposing. */
export function barrierOf(duty: Duty): BarrierName | null {
  if (!('round' in duty)) return null;
  return { round: duty.round, kind: duty.kind === 'trial' ? 'propose' : duty.kind };
}

export function isBarrier(one: BarrierName | null, other: BarrierName): boolean {
  return one?.round === other.round && one.kind === other.kind;
}

/** The latest: a barrier that was suspended opens again, with a new deadline. */
export function openingOf(story: Story, name: BarrierName): EventOf<'barrier.opened'> | undefined {
  return eventsOf(story, 'barrier.opened').findLast(({ content }) => isBarrier(content, name));
}

export function endOf(story: Story, name: BarrierName): BarrierEnd | undefined {
  return eventsOf(story, 'barrier.closed').find(({ content }) => isBarrier(content, name))?.content;
}

/** Why a turn may not start, or its answer is refused. It reads the story's `barrier.*` events. */
export function whyBarred(story: Story, duty: Duty, nowMs: number): string | null {
  const name = barrierOf(duty);
  if (!name) return null;
  const barrier = openingOf(story, name)?.content;
  if (!barrier) return `The ${name.kind} barrier has not opened.`;
  if (endOf(story, name)) return `The ${name.kind} barrier had closed.`;
  const late = nowMs >= Date.parse(barrier.deadlineAt);
  return late ? `The ${name.kind} barrier's deadline had passed.` : null;
}

export function roundIn(story: Story, round: number): Round {
  const inRound = story.filter(({ content }) => 'round' in content && content.round === round);
  return {
    proposals: eventsOf(inRound, 'proposal.published').map(({ content, link }) => ({
      ...content,
      digest: link.content,
    })),
    challenges: eventsOf(inRound, 'challenge.published').map(({ content }) => content),
    claims: eventsOf(inRound, 'role.claimed').map(({ content }) => content),
    absent: eventsOf(inRound, 'barrier.closed').flatMap(({ content }) => content.absent),
  };
}

/** `null` if the Proposal has no trial. */
export function trialResultOf(
  story: Story,
  { trial }: Pick<Proposal, 'trial'>,
): TrialResult | null {
  if (!trial) return null;
  const before = verificationOf(story, null);
  const after = verificationOf(story, trial);
  return {
    artifact: trial,
    passed: after?.passed ?? null,
    checks: ((after ?? before)?.checks ?? []).map(({ name }, index) => ({
      name,
      before: before?.checks[index]?.verdict ?? 'not_run',
      after: after?.checks[index]?.verdict ?? 'not_run',
    })),
    editedTests: after?.editedTests ?? [],
  };
}
