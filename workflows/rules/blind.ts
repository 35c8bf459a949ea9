import type { z } from 'zod';
import { GoalEvent } from '../protocol/ledger';
import { lettersOf } from './barrier-publication';
import { eventsOf, type Story, submittedIn } from './story';

/** From an agent's name to what it is called while authors are hidden. */
export type StandIns = Map<string, string>;

const nameFields = new Set(['agent', 'source', 'writer', 'takeover', 'asked', 'answered']);
/** The system's sentences, in which it may name an agent. */
const sentenceFields = new Set(['reason', 'problem', 'message']);

/** A Capsule is never shown. A voter who wrote a name in a comment would learn its stand-in. */
const leftAlone = new Set<GoalEvent['type']>(['capsule.sealed', 'gate.decided']);

/** The author of the latest round's Proposal A is `Agent A`. Those with none get the next letters. */
export function standInsOf(story: Story): StandIns {
  const proposals = eventsOf(story, 'proposal.published').map(({ content }) => content);
  const authors = proposals.filter(({ round }) => round === proposals.at(-1)?.round);
  const seats = eventsOf(story, 'barrier.opened').flatMap(({ content }) => content.seats);
  const names = new Set([
    ...[...authors, ...seats].map(({ agent }) => agent),
    ...(submittedIn(story).content.submission.arena?.agents ?? []),
  ]);
  const earlier = proposals.length - authors.length;
  const lettersAt = (position: number): string =>
    authors[position]?.id ?? lettersOf(earlier + position);
  return new Map([...names].map((name, position) => [name, `Agent ${lettersAt(position)}`]));
}

/** What an agent wrote stays as it is. */
export function withStandIns<T>(schema: z.ZodType<T>, value: T, standIns: StandIns | null): T {
  if (!standIns) return value;
  const standIn = (name: unknown): unknown =>
    (typeof name === 'string' && standIns.get(name)) || name;
  const json = JSON.stringify(value, (field, content: unknown) => {
    if (nameFields.has(field))
      return Array.isArray(content) ? content.map(standIn) : standIn(content);
    if (!sentenceFields.has(field) || typeof content !== 'string') return content;
    return content.replace(/\w+(?:[.-]+\w+)*/g, (word) => standIns.get(word) ?? word);
  });
  return schema.parse(JSON.parse(json));
}

/** For showing only: the contents no longer have the digests that their links name. */
export function storyWithStandIns(story: Story, standIns: StandIns | null): Story {
  if (!standIns) return story;
  return story.map((event) => {
    if (event.type.startsWith('goal.') || leftAlone.has(event.type)) return event;
    return { ...withStandIns(GoalEvent, event, standIns), link: event.link };
  });
}
