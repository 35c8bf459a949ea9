import type { Artifact } from '../protocol/artifact';
import { type Effect, SEND } from '../protocol/effect';
import type { Evidence, Verification } from '../protocol/evidence';
import type { Decision, Gate } from '../protocol/gate';
import type { GoalEvent, Link } from '../protocol/ledger';
import type { Digest, Person } from '../protocol/primitives';
import type { Fault } from '../protocol/turn';
import { formOf } from './file-form';

/** An event with its place in the chain. `link.content` is the digest of its content. */
export type Recorded = GoalEvent & { link: Link };

/** A Goal's events, oldest first. */
export type Story = Recorded[];

export type EventOf<Type extends GoalEvent['type']> = Extract<Recorded, { type: Type }>;

export function eventsOf<Type extends GoalEvent['type']>(
  story: Story,
  type: Type,
): EventOf<Type>[] {
  return story.filter((event): event is EventOf<Type> => event.type === type);
}

export function artifactIn(
  story: Story,
  digest: Digest | null,
): (Artifact & { digest: Digest }) | null {
  const event = eventsOf(story, 'artifact.published').find(({ link }) => link.content === digest);
  return event ? { ...event.content, digest: event.link.content } : null;
}

/**
 * The Artifact that stood when that turn ended: the writer's, or else the selected trial. With no
 * turn, the one that stands now, which is an earlier one if a repair failed and that went to the gate.
 */
export function workAfter(story: Story, turn?: number): Digest | null {
  for (const { type, content } of story.toReversed()) {
    if (type === 'turn.ended' && content.duty.kind === 'write') {
      if (content.number <= (turn ?? content.number)) return content.artifact;
    }
    if (type === 'gate.opened' && content.request.kind === 'adopt' && turn === undefined) {
      return content.request.plan.artifact;
    }
  }
  const selected = eventsOf(story, 'contract.signed').at(-1)?.content.proposal;
  const proposals = eventsOf(story, 'proposal.published');
  return proposals.find(({ link }) => link.content === selected)?.content.trial ?? null;
}

/** What the latest malformed answer of that turn left for the next attempt. */
export function malformedIn(story: Story, turn: number): Fault['malformed'] {
  const faults = eventsOf(story, 'fault.recorded').map(({ content }) => content);
  return faults.findLast((fault) => fault.turn === turn && fault.malformed)?.malformed;
}

/** `null` asks for the base's. */
export function verificationOf(story: Story, artifact: Digest | null): Verification | null {
  const found = eventsOf(story, 'tree.verified').find(
    ({ content }) => content.artifact === artifact,
  );
  return found?.content ?? null;
}

/** What is known about an Artifact, then about the base that it is compared with. */
export function evidenceAbout(story: Story, artifact: Digest | null): Evidence[] {
  const all = eventsOf(story, 'evidence.recorded').map(({ content }) => content);
  const aboutBase = all.filter((evidence) => evidence.artifact === null);
  if (artifact === null) return aboutBase;
  return [...all.filter((evidence) => evidence.artifact === artifact), ...aboutBase];
}

/** The latest word on each step. One of unknown outcome may since have been settled by people. */
export function effectsIn(story: Story): Effect[] {
  const records = eventsOf(story, 'effect.ended').map(({ content }) => content);
  return [...new Map(records.map((effect) => [placeOf(effect), effect])).values()];
}

/** What tells a step from every other. */
export function placeOf({ gate, index }: Pick<Effect, 'gate' | 'index'>): string {
  return `${gate}/${index}`;
}

export function gatesIn(story: Story): Gate[] {
  return eventsOf(story, 'gate.opened').map(({ content }) => content);
}

export function decisionOn(story: Story, gateId: string): Decision | undefined {
  return eventsOf(story, 'gate.decided').find(({ content }) => content.gate === gateId)?.content;
}

export function landed(effect: Effect): boolean {
  return effect.status === 'confirmed' || effect.status === 'acknowledged';
}

/** The steps that landed and were not undone, latest first: what a revert takes back. */
export function standingEffects(story: Story): Effect[] {
  const effects = effectsIn(story).filter(landed);
  const undone = effects.flatMap(({ step }) => step.undoes ?? []);
  // A pull request that has been merged or closed leaves nothing to take back.
  const ended = eventsOf(story, 'pull_request.ended').map(({ content }) => content.effect);
  const gone = new Set([...undone, ...ended].map(placeOf));
  return effects
    .filter((effect) => effect.step.capability !== SEND)
    .filter((effect) => !effect.step.undo && !effect.step.readOnly && !gone.has(placeOf(effect)))
    .reverse();
}

/** The events of the latest run: the Goal itself, or its last follow-up. */
export function latestRun(story: Story): Story {
  return story.slice(
    Math.max(
      story.findLastIndex(
        ({ type }) => type === 'revert.requested' || type === 'pull_request.ended',
      ),
      0,
    ),
  );
}

/** For steps that come after the freeze. */
export function frozenIn(story: Story): EventOf<'goal.frozen'> {
  const [frozen] = eventsOf(story, 'goal.frozen');
  if (!frozen) throw new Error('The Goal has not been frozen');
  return frozen;
}

/** The gate, if the ledger holds a Decision that approves exactly its digest. */
export function approvedGate(
  story: Story,
  gateId: string,
): { gate: Gate; decision: Decision } | null {
  const gate = gatesIn(story).find(({ id }) => id === gateId);
  const decision = decisionOn(story, gateId);
  if (!gate || decision?.status !== 'approved') return null;
  return decision.digest === gate.digest ? { gate, decision } : null;
}

export function submittedIn(story: Story): EventOf<'goal.submitted'> {
  const [submitted] = eventsOf(story, 'goal.submitted');
  if (!submitted) throw new Error('A story starts with its submission');
  return submitted;
}

/** Whoever asked for the latest run: the Goal's requester, or the one who asked to revert it. */
export function requesterIn(story: Story): Person {
  return (eventsOf(story, 'revert.requested').at(-1) ?? submittedIn(story)).content.by;
}

/** The digests of the diffs and the kept output that the story names. */
export function textsIn(story: Story): Digest[] {
  return [
    ...eventsOf(story, 'artifact.published').flatMap(({ content }) => [
      content.diff,
      content.patch,
      ...(content.previews ?? []).flatMap(({ path, before, after }) =>
        formOf(path) === 'image' ? [] : [before, after],
      ),
    ]),
    ...eventsOf(story, 'turn.ended').map(({ content }) => content.output),
    ...eventsOf(story, 'fault.recorded').map(({ content }) => content.output),
    ...eventsOf(story, 'evidence.recorded').map(({ content }) => content.run?.output),
  ].filter((digest) => typeof digest === 'string');
}
