import type { Barrier } from '../protocol/arena';
import type { Shortfall } from '../protocol/budget';
import type { Duty } from '../protocol/duty';
import { MEMBER_SCOPE } from '../protocol/member-names';
import type { Digest } from '../protocol/primitives';
import type { Turn } from '../protocol/turn';
import { type BarrierName, barrierOf, isBarrier, openingOf } from './barrier';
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
  /** Its turn was still in line at the deadline, and may be put in line again. */
  unasked: boolean;
  /** The budget that has stopped it, since the barrier last opened. */
  shortfall: Shortfall | null;
  problem: string | null;
}

/** Trouble on our side that never passes must not hold a barrier for ever. */
const MOST_RETRIES = 2;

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
      disturbed:
        recent !== undefined && (recent.status === 'paused' || lostByUs(story, recent, turns)),
      unasked: recent !== undefined && neverBegan(recent) && hasRetryLeft(turns),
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
  if (mayGoOn(story, last, turns)) {
    const artifact = turns.findLast(({ status }) => status !== 'cancelled')?.artifact ?? null;
    return { agent, duty: last.duty, artifact, thenTrial: thenTrial && !answered };
  }
  if (last !== answered || !thenTrial || last.artifact) return null;
  return { agent, duty: { kind: 'trial', round }, artifact: null, thenTrial: false };
}

/** Whether the seat's last turn ended for a reason that is not the agent's, and that may pass. */
function mayGoOn(story: Story, last: Turn, turns: Turn[]): boolean {
  if (last.shortfall) return last.shortfall.scope?.name !== MEMBER_SCOPE;
  return last.status === 'paused' || neverBegan(last) || lostByUs(story, last, turns);
}

function neverBegan({ status, attempts }: Turn): boolean {
  return status === 'cancelled' && attempts === 0;
}

/** It missed the deadline after a fault of ours had taken some of its time. */
function lostByUs(story: Story, last: Turn, turns: Turn[]): boolean {
  const ours = eventsOf(story, 'fault.recorded').some(
    ({ content }) => content.turn === last.number && content.blame === 'system',
  );
  return last.status === 'cancelled' && ours && hasRetryLeft(turns);
}

function hasRetryLeft(turns: Turn[]): boolean {
  return turns.filter(({ status }) => status === 'cancelled').length <= MOST_RETRIES;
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
  const again =
    unfinished.some(({ disturbed }) => paused || disturbed) ||
    standings.every(({ unasked }) => unasked);
  return again ? { shortfall: null } : null;
}
