import type { Selection } from '../arena/selection';
import type { Shortfall } from '../protocol/budget';
import { MEMBER_SCOPE } from '../protocol/member-names';
import type { Exhausted, Held, Next, TurnReport } from './delivery';

// Which members work when, and who takes over. The writer follows them, and is not among them.

type State =
  /** `free`: its agent has not begun it, and so may still be given another role first. */
  | { is: 'free' | 'ready' | 'working' | 'ended' | 'cancelled' }
  | { is: 'asking'; turn: number }
  | { is: 'short'; shortfall: Shortfall };

interface Part {
  role: string;
  /** Who has the role, then who is left to take over. */
  agents: string[];
  dependsOn: string[];
  /** The number of a turn that has not ended. */
  turn: number | null;
  state: State;
}

export interface Team {
  /** The highest number that a turn has been given. */
  turns: number;
  parts: Part[];
}

export interface MemberTurn {
  role: string;
  agent: string;
  number: number;
}

export function teamOf(members: Selection['members'], turns: number): Team {
  return { turns, parts: members.map((each) => ({ ...each, turn: null, state: { is: 'free' } })) };
}

/** Starts one more turn, if any can start. An agent has one role at a time. */
export function startNext(team: Team): { team: Team; turn: MemberTurn } | null {
  if (team.parts.some(({ state }) => state.is === 'cancelled')) return null;
  const open = team.parts.filter(({ state }) => state.is !== 'ended');
  const mayBegin = ({ agents, dependsOn }: Part): boolean =>
    !open.some(
      (other) =>
        dependsOn.includes(other.role) ||
        (other.state.is !== 'free' && other.agents[0] === agents[0]),
    );
  const part = open.find(
    (each) => each.state.is === 'ready' || (each.state.is === 'free' && mayBegin(each)),
  );
  const agent = part?.agents[0];
  if (!part || !agent) return null;
  const number = part.turn ?? team.turns + 1;
  const started = replacing(team, { ...part, turn: number, state: { is: 'working' } });
  return {
    team: { ...started, turns: Math.max(team.turns, number) },
    turn: { role: part.role, agent, number },
  };
}

export function afterMember(
  team: Team,
  { role, number }: MemberTurn,
  report: TurnReport | Exhausted | Held,
): Team {
  const part = team.parts.find((each) => each.role === role);
  if (!part) throw new Error(`The team has no role "${role}"`);
  if (report.kind === 'held') return replacing(team, { ...part, state: { is: 'ready' } });
  const state = report.shortfall ? afterShortfall(report.shortfall) : afterTurn(report, number);
  const agents = state.is === 'free' ? part.agents.slice(1) : part.agents;
  // A turn that never began leaves its number to the next.
  const turn = report.kind === 'exhausted' ? number : null;
  return replacing(team, { ...part, agents, turn, state: agents[0] ? state : { is: 'ended' } });
}

function afterShortfall(shortfall: Shortfall): State {
  return shortfall.scope?.name === MEMBER_SCOPE ? { is: 'free' } : { is: 'short', shortfall };
}

function afterTurn(report: TurnReport | Exhausted, turn: number): State {
  switch (report.kind === 'turn' ? report.status : report.kind) {
    case 'completed':
      return { is: 'ended' };
    case 'paused':
      return { is: 'ready' };
    case 'needs_input':
      return { is: 'asking', turn };
    case 'cancelled':
      return { is: 'cancelled' };
    case 'cannot_proceed':
    case 'exhausted':
    case 'failed':
      return { is: 'free' };
  }
}

/** For when no member is at work, so that a gate holds nothing. One raise serves all who are short. */
export function nextFor(team: Team): Next {
  const resuming = (waited: (state: State) => boolean): { step: 'team'; team: Team } => {
    const parts = team.parts.map(
      (part): Part => (waited(part.state) ? { ...part, state: { is: 'ready' } } : part),
    );
    return { step: 'team', team: { ...team, parts } };
  };
  const stopped = team.parts.find(({ state }) => state.is === 'cancelled');
  if (stopped) {
    const reason = `${stopped.agents[0]}'s turn was stopped.`;
    return { step: 'end', ending: { outcome: 'cancelled', reason } };
  }
  for (const { state } of team.parts) {
    if (state.is === 'asking') {
      return { step: 'question', turn: state.turn, resume: resuming((each) => each === state) };
    }
    if (state.is === 'short') {
      const resume = resuming((each) => each.is === 'short');
      return { step: 'budget', shortfall: state.shortfall, resume };
    }
  }
  return startNext(team) ? { step: 'team', team } : { step: 'turn' };
}

function replacing(team: Team, part: Part): Team {
  return { ...team, parts: team.parts.map((each) => (each.role === part.role ? part : each)) };
}
