import type { Selection } from '../arena/selection';
import type { Shortfall } from '../protocol/budget';
import type { Ending } from '../protocol/goal';
import type { Digest } from '../protocol/primitives';
import type { TurnStatus } from '../protocol/turn';
import type { Team } from './team';

// Where a Goal stands on the way from a Contract to an adoption. The state is plain JSON.

export interface Terms {
  /** The writer, then those who take over. */
  agents: string[];
  /** A team that the Goal names itself. It works once the base has been verified. */
  members?: Selection['members'];
  repairs: number;
  /** Whether a rule speaks about the submission, so that it goes to a `submit` gate first. */
  submitGate?: boolean;
  /** Whether the Goal grants any capability, so that its agents can commit plans. */
  mayCommit?: boolean;
  /** Nobody waits for it, so a question or a spent budget ends it, and opens no gate. */
  unattended?: boolean;
  /** With an arena, `agents` are its agents, and the selection names the writer. */
  arena: { waitMs: number; trial: boolean } | null;
  reviewer: string | null;
}

export interface Work {
  artifact: Digest;
  tree: string;
}

/** The steps that spend, and so can be stopped by a question or a budget. */
export type Working =
  /** The members other than the writer take their turns. */
  | { step: 'team'; team: Team }
  | { step: 'turn' }
  /** With no work yet, the base is verified. */
  | { step: 'verify' }
  | { step: 'review'; reviewer: string; work: Work };

export type Next =
  | Working
  /** The turn is judged once the plans that it committed have settled. */
  | { step: 'commits'; turn: TurnReport }
  | { step: 'question'; turn: number; resume: Working }
  | { step: 'budget'; shortfall: Shortfall; resume: Working }
  | { step: 'adopt'; artifact: Digest }
  /** With no ending of its own, the recorded Decisions and effects say how it ended. */
  | { step: 'end'; ending: Ending | null };

export interface Delivery {
  terms: Terms;
  agentIndex: number;
  repairsLeft: number;
  /** The highest number that a turn has been given. */
  turns: number;
  /** `null` while the files are as in the base. */
  work: Work | null;
  baseFailure: string | null;
  lastFailure: { tree: string; summary: string } | null;
  /** The trees that have a reviewer's verdict. */
  reviewed: string[];
  /** Verified work that the reviewer failed. It goes to the approver unless a repair passes. */
  disputed: Work | null;
  /** How often a wider budget has been tried again. */
  retries: number;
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
  /** No member is at work. */
  | { kind: 'team'; team: Team }
  /** `untold`: no agent has yet heard how one of the commits ended. */
  | { kind: 'settled'; untold: boolean }
  /** The question was answered, or the budget raised. */
  | { kind: 'granted' }
  | { kind: 'revise' }
  /** A gate settled the Goal: it was adopted, rejected, expired or cancelled there. */
  | { kind: 'closed' };
