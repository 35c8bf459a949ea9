import { MEMBER_SCOPE, type Shortfall } from '../protocol/budget';
import type { Ending } from '../protocol/goal';
import type { Digest } from '../protocol/primitives';
import type { TurnStatus } from '../protocol/turn';

// What comes next on the way from a Contract to a verified Artifact. The state is plain JSON.

export interface Terms {
  /** The writer, then those who take over. */
  agents: string[];
  repairs: number;
  /** Whether a rule speaks about the submission, so that it goes to a `submit` gate first. */
  submitGate?: boolean;
  /** Whether the Goal grants any capability, so that its agents can commit plans. */
  mayCommit?: boolean;
  /** With an arena, `agents` are its agents, and the selection names the writer. */
  arena: { waitMs: number; trial: boolean } | null;
  reviewer: string | null;
}

export interface Work {
  artifact: Digest;
  tree: string;
}

export type Next =
  | { step: 'turn' }
  /** The turn is judged once the plans that it committed have settled. */
  | { step: 'commits'; turn: TurnReport }
  /** With no work yet, the base is verified. */
  | { step: 'verify' }
  | { step: 'question' }
  | { step: 'budget'; shortfall: Shortfall; resume: 'turn' | 'verify' }
  | { step: 'adopt'; artifact: Digest }
  /** With no ending of its own, the recorded Decisions and effects say how it ended. */
  | { step: 'end'; ending: Ending | null };

export interface Delivery {
  terms: Terms;
  agentIndex: number;
  repairsLeft: number;
  /** How many turns have been taken. */
  turns: number;
  /** `null` while the files are as in the base. */
  work: Work | null;
  baseFailure: string | null;
  lastFailure: { tree: string; summary: string } | null;
  /** How often a wider budget has been tried again. */
  retries?: number;
  next: Next;
}

export interface TurnReport {
  kind: 'turn';
  status: TurnStatus;
  work: Work | null;
  /** Why it failed, why it cannot proceed, or why its files were refused. */
  problem: string | null;
  shortfall: Shortfall | null;
  /** What a reviewer answered. */
  verdict?: 'pass' | 'fail';
}

export interface VerifyReport {
  kind: 'verified';
  /** A clause that says what failed; `null` if nothing did. */
  failure: string | null;
}

export interface Exhausted {
  kind: 'exhausted';
  shortfall: Shortfall;
}

/** The step cannot go on yet: a pause, a limit on concurrent turns, or an open gate holds it. */
export interface Held {
  kind: 'held';
}

export type Report =
  | TurnReport
  | VerifyReport
  | Exhausted
  | Held
  /** `untold`: no agent has yet heard how one of the commits ended. */
  | { kind: 'settled'; untold: boolean }
  /** The question was answered, or the budget raised. */
  | { kind: 'granted' }
  | { kind: 'revise' }
  /** A gate settled the Goal: it was adopted, rejected, expired or cancelled there. */
  | { kind: 'closed' };

export function begin(terms: Terms): Delivery {
  return {
    terms,
    agentIndex: 0,
    repairsLeft: terms.repairs,
    turns: 0,
    work: null,
    baseFailure: null,
    lastFailure: null,
    next: { step: 'verify' },
  };
}

export function advance(delivery: Delivery, report: Report): Delivery {
  const { next } = delivery;
  switch (report.kind) {
    case 'turn': {
      const after = { ...delivery, turns: delivery.turns + 1, work: report.work };
      if (!delivery.terms.mayCommit) return afterTurn(after, report);
      return { ...after, next: { step: 'commits', turn: report } };
    }
    case 'settled':
      return next.step === 'commits' ? afterCommits(delivery, next.turn, report.untold) : delivery;
    case 'verified':
      return afterVerification(delivery, report.failure);
    case 'exhausted':
      return afterShortfall(delivery, report.shortfall, next.step === 'verify' ? 'verify' : 'turn');
    case 'held':
      return delivery;
    case 'granted': {
      if (next.step !== 'budget') return { ...delivery, next: { step: 'turn' } };
      const retried = next.shortfall.scope && { retries: (delivery.retries ?? 0) + 1 };
      return { ...delivery, ...retried, next: { step: next.resume } };
    }
    case 'revise':
      return { ...delivery, repairsLeft: delivery.terms.repairs, next: { step: 'turn' } };
    case 'closed':
      return end(delivery, null);
  }
}

/** An agent that answered before it knew how its plans ended gets to answer again. */
function afterCommits(delivery: Delivery, turn: TurnReport, untold: boolean): Delivery {
  const answered = turn.status === 'completed' || turn.status === 'cannot_proceed';
  return untold && answered ? { ...delivery, next: { step: 'turn' } } : afterTurn(delivery, turn);
}

function afterTurn(delivery: Delivery, { status, problem, shortfall }: TurnReport): Delivery {
  const agent = writerOf(delivery);
  if (shortfall) return afterShortfall(delivery, shortfall, 'turn');
  switch (status) {
    case 'completed':
      return problem ? repair(delivery, `its files were refused. ${problem}`) : judge(delivery);
    case 'paused':
      return { ...delivery, next: { step: 'turn' } };
    case 'needs_input':
      return { ...delivery, next: { step: 'question' } };
    case 'cannot_proceed':
      return handOver(delivery, {
        outcome: 'abstained',
        reason: `${agent} says that it cannot proceed: ${problem}`,
      });
    case 'cancelled':
      return end(delivery, { outcome: 'cancelled', reason: `${agent}'s turn was stopped.` });
    case 'exhausted':
    case 'failed':
      return handOver(delivery, { outcome: 'failed', reason: `${agent} failed. ${problem}` });
  }
}

/** An agent that has spent its share makes way for the next. Any other budget asks a person. */
function afterShortfall(
  delivery: Delivery,
  shortfall: Shortfall,
  resume: 'turn' | 'verify',
): Delivery {
  if (shortfall.scope?.name !== MEMBER_SCOPE) {
    return { ...delivery, next: { step: 'budget', shortfall, resume } };
  }
  const reason = `${shortfall.scope.text} No agent is left to take over.`;
  return handOver(delivery, { outcome: 'failed', reason });
}

/** An unchanged tree ends the rounds at once: another one would only cost more. */
function judge(delivery: Delivery): Delivery {
  const { work, baseFailure, lastFailure } = delivery;
  const agent = writerOf(delivery);
  if (!work && !baseFailure) {
    return end(delivery, { outcome: 'unchanged', reason: `${agent} changed nothing.` });
  }
  if (!work) {
    const reason = `${agent} changed nothing, and ${baseFailure}.`;
    return handOver(delivery, { outcome: 'failed', reason });
  }
  if (work.tree === lastFailure?.tree) {
    const reason = `${agent} made no further change, and ${lastFailure.summary}.`;
    return handOver(delivery, { outcome: 'failed', reason });
  }
  return { ...delivery, next: { step: 'verify' } };
}

function afterVerification(delivery: Delivery, failure: string | null): Delivery {
  const { work } = delivery;
  if (!work) return { ...delivery, baseFailure: failure, next: { step: 'turn' } };
  if (!failure) return { ...delivery, next: { step: 'adopt', artifact: work.artifact } };
  return repair({ ...delivery, lastFailure: { tree: work.tree, summary: failure } }, `${failure}.`);
}

function repair(delivery: Delivery, failure: string): Delivery {
  if (delivery.repairsLeft > 0) {
    return { ...delivery, repairsLeft: delivery.repairsLeft - 1, next: { step: 'turn' } };
  }
  const reason = `${writerOf(delivery)} has no repair round left, and ${failure}`;
  return handOver(delivery, { outcome: 'failed', reason });
}

/** The next agent takes over the work as it stands. With none left, this is the ending. */
function handOver(delivery: Delivery, ending: Ending): Delivery {
  const agentIndex = delivery.agentIndex + 1;
  if (agentIndex >= delivery.terms.agents.length) return end(delivery, ending);
  return { ...delivery, agentIndex, repairsLeft: delivery.terms.repairs, next: { step: 'turn' } };
}

function end(delivery: Delivery, ending: Ending | null): Delivery {
  return { ...delivery, next: { step: 'end', ending } };
}

function writerOf(delivery: Delivery): string {
  return delivery.terms.agents[delivery.agentIndex] ?? 'The agent';
}
