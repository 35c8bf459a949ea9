import type { Barrier, BarrierEnd, Proposal, TeamBid } from '../protocol/arena';
import type { Contract } from '../protocol/contract';
import type { Decision } from '../protocol/gate';
import type { Review } from '../protocol/review';
import type { TimelineEntry } from '../protocol/views';
import { isBarrier, openingOf } from './barrier';
import { type EventOf, eventsOf, type Story } from './story';
import { formatDuration, listed, plural } from './wording';

// The timeline's lines for an arena, a team and a review.

export type Line = [text: string, tone: TimelineEntry['tone']];

const MOST_NAMED = 12;

export function openingLine(event: EventOf<'barrier.opened'>, story: Story): Line {
  const { content: barrier, link } = event;
  const wait = formatDuration(
    Math.round((Date.parse(barrier.deadlineAt) - Date.parse(link.at)) / 1000) * 1000,
  );
  const first = eventsOf(story, 'barrier.opened').find(({ content }) =>
    isBarrier(content, barrier),
  );
  if (first !== event) return [`The ${barrier.kind} barrier opens again, for ${wait}`, 'plain'];
  const round = barrier.round > 1 ? `Round ${barrier.round}: asked` : 'Asked';
  return [`${round} ${seatsOf(barrier)} to ${barrier.kind}, within ${wait}`, 'plain'];
}

function seatsOf({ seats }: Barrier): string {
  return listed(
    seats.map(({ agent }) => agent),
    MOST_NAMED,
  );
}

export function closingLine(end: BarrierEnd, story: Story): Line {
  const asked = openingOf(story, end)?.content.seats.length ?? 0;
  const when = end.by === 'deadline' ? ' at its deadline' : '';
  const count = `${asked - end.absent.length} of ${asked} answered`;
  const absent = end.absent.map(({ agent, cause }) => `${agent} (${cause})`).join(', ');
  const text = `The ${end.kind} barrier closed${when}: ${count}`;
  return absent ? [`${text}. Absent: ${absent}`, 'bad'] : [text, 'plain'];
}

export function proposalLine({ id, approach, trial }: Proposal): Line {
  return [`Proposal ${id}${trial ? ', with a trial' : ''}: ${approach}`, 'plain'];
}

export function bidLine({ id, members }: TeamBid): Line | null {
  // A proposer alone is always a bid, so only a team is news.
  if (members.length < 2) return null;
  const who = members.map(({ agent, role }) => `${agent} as ${role}`).join(', ');
  return [`Bid ${id}: ${who}`, 'plain'];
}

export function contractLine({ writer, takeover, members, reviewer }: Contract): Line {
  const rest = takeover.length > 0 ? `, then ${takeover.join(', then ')} if that fails` : '';
  const parts = [
    `${writer} does the work${rest}`,
    ...members.filter(({ role }) => role !== 'writer').map((it) => `${it.agent} is ${it.role}`),
    ...(reviewer ? [`${reviewer} reviews`] : []),
  ];
  return [`Contract: ${parts.join('; ')}`, 'plain'];
}

export function reviewLine({ agent, verdict, findings }: Review): Line {
  const found = findings.length > 0 ? `, with ${plural(findings.length, 'finding')}` : '';
  return verdict === 'pass'
    ? [`${agent}'s review passes the change${found}`, 'good']
    : [`${agent}'s review fails the change${found}`, 'bad'];
}

/** `by` is the voters, or the rule. */
export function selectionLine({ choice, reason, lost = [] }: Decision, by: string): Line {
  const over = lost.length > 0 ? ` over ${listed(lost, MOST_NAMED)}` : '';
  return [`${by} selected ${choice}${over}${reason ? `: ${reason}` : ''}`, 'good'];
}
