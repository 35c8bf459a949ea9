import type { Absentee, Barrier } from '../protocol/arena';
import { MEMBER_SCOPE, type Shortfall } from '../protocol/budget';
import type { Duty } from '../protocol/duty';
import type { Digest } from '../protocol/primitives';
import type { Turn } from '../protocol/turn';
import { type BarrierName, barrierOf, isBarrier, openingOf } from './barrier';
import { excerpt } from './checks';
import { takesPart } from './duty';
import { type EventOf, eventsOf, frozenIn, type Story } from './story';

/** The turn that a seat is owed. */
export interface Task {
  agent: string;
  duty: Duty;
  artifact: Digest | null;
  /** If this turn proposes and changes nothing, a `trial` turn follows it. */
  thenTrial: boolean;
}

/** What kept a turn from ending. Only the workflow has seen it. */
export type Mishap = { agent: string } & ({ shortfall: Shortfall } | { problem: string });

/** How far one seat has come. */
export interface Standing {
  agent: string;
  /** The turn that answered the barrier's question. */
  answered: Turn | undefined;
  last: Turn | undefined;
  /** `null` once it is done, or is past helping. */
  task: Task | null;
  /** Since the barrier last opened, a pause or a dead worker has cut its turn short. */
  disturbed: boolean;
  /** The budget that has stopped it, since the barrier last opened. */
  shortfall: Shortfall | null;
  problem: string | null;
}

const REASON_CHARACTERS = 400;

export function turnsAt(story: Story, name: BarrierName, agent: string): EventOf<'turn.ended'>[] {
  return eventsOf(story, 'turn.ended').filter(
    ({ content }) => content.agent === agent && isBarrier(barrierOf(content.duty), name),
  );
}

export function standingsAt(story: Story, barrier: Barrier, mishaps: Mishap[] = []): Standing[] {
  const openedAt = openingOf(story, barrier)?.link.sequence ?? 0;
  return barrier.seats.map(({ agent }) => {
    const events = turnsAt(story, barrier, agent);
    const turns = events.map(({ content }) => content);
    const answered = turns.find(
      ({ status, duty }) => status === 'completed' && duty.kind !== 'trial',
    );
    const recent = events.findLast(({ link }) => link.sequence > openedAt)?.content;
    const mishap = mishaps.find((each) => each.agent === agent);
    const problem = mishap && 'problem' in mishap ? mishap.problem : null;
    return {
      agent,
      answered,
      last: turns.at(-1),
      task: problem ? null : taskAfter(story, barrier, { agent, answered, turns }),
      disturbed: recent !== undefined && (recent.status === 'paused' || lostByUs(story, recent)),
      shortfall: mishap && 'shortfall' in mishap ? mishap.shortfall : (recent?.shortfall ?? null),
      problem,
    };
  });
}

function taskAfter(
  story: Story,
  { kind, round }: BarrierName,
  { agent, answered, turns }: Pick<Standing, 'agent' | 'answered'> & { turns: Turn[] },
): Task | null {
  const { submission, roster } = frozenIn(story).content;
  const executes = roster.some(
    (each) => each.agent.name === agent && takesPart(each.agent, 'execute'),
  );
  const thenTrial = kind === 'propose' && submission.arena?.trial === true && executes;
  const last = turns.at(-1);
  if (!last) return { agent, duty: { kind, round }, artifact: null, thenTrial };
  if (mayGoOn(story, last)) {
    const artifact = turns.findLast(({ status }) => status !== 'cancelled')?.artifact ?? null;
    return { agent, duty: last.duty, artifact, thenTrial: thenTrial && !answered };
  }
  if (last !== answered || !thenTrial || last.artifact) return null;
  return { agent, duty: { kind: 'trial', round }, artifact: null, thenTrial: false };
}

/** Whether the turn ended for a reason that is not the agent's, and that may pass. */
function mayGoOn(story: Story, turn: Turn): boolean {
  if (turn.shortfall) return turn.shortfall.scope?.name !== MEMBER_SCOPE;
  if (turn.status === 'cancelled') return turn.attempts === 0 || lostByUs(story, turn);
  return turn.status === 'paused';
}

function lostByUs(story: Story, { status, number, attempts }: Turn): boolean {
  const ours = eventsOf(story, 'fault.recorded').some(
    ({ content }) =>
      content.turn === number && content.attempt === attempts && content.blame === 'system',
  );
  return status === 'cancelled' && ours;
}

/**
 * Why the barrier should open again and not close, if it should. `shortfall` is a budget to ask
 * about first. A wider budget that stops only some seats is not worth holding the others for.
 */
export function suspensionOf(
  standings: Standing[],
  paused: boolean,
): { shortfall: Shortfall | null } | null {
  const unfinished = standings.filter(({ task }) => task !== null);
  const shortfalls = unfinished.flatMap(({ shortfall }) => shortfall ?? []);
  const own = shortfalls.find(({ scope }) => !scope);
  const wider = shortfalls.find(({ scope }) => scope?.name !== MEMBER_SCOPE);
  const shortfall = own ?? (standings.some(({ answered }) => answered) ? undefined : wider);
  if (shortfall) return { shortfall };
  return unfinished.some(({ disturbed }) => paused || disturbed) ? { shortfall: null } : null;
}

export function absenteesAt({ kind }: BarrierName, standings: Standing[]): Absentee[] {
  return standings
    .filter(({ answered }) => !answered)
    .map((standing) => ({ agent: standing.agent, barrier: kind, ...whyAbsent(standing) }));
}

function whyAbsent(standing: Standing): Pick<Absentee, 'cause' | 'reason'> {
  const { last } = standing;
  const shortfall = standing.shortfall ?? last?.shortfall;
  const problem = standing.problem ?? (last?.status === 'failed' ? (last.problem ?? '') : null);
  const brief = (text: string): string => excerpt(text, REASON_CHARACTERS);
  if (problem !== null) return { cause: 'failed', reason: `It failed. ${brief(problem)}`.trim() };
  if (shortfall) {
    return { cause: 'exhausted', reason: shortfall.scope?.text ?? "The Goal's budget ran out." };
  }
  if (last?.answer?.kind === 'question') {
    return { cause: 'asked', reason: `It asked: ${brief(last.answer.question)}` };
  }
  if (last?.answer?.kind === 'cannotProceed') {
    return { cause: 'declined', reason: `It cannot proceed: ${brief(last.answer.reason)}` };
  }
  const began = (last?.attempts ?? 0) > 0;
  const reason = began
    ? 'It had not answered by the deadline.'
    : 'Its turn was still waiting to start at the deadline.';
  return { cause: 'late', reason };
}
