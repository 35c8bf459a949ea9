import type { CommitResult, Effect, EffectStatus } from '@countersign/workflows/protocol/effect';
import type { GateKind, GateStatus, Verb } from '@countersign/workflows/protocol/gate';
import type { Ending, Stage } from '@countersign/workflows/protocol/goal';
import type { Review } from '@countersign/workflows/protocol/review';
import type { GoalSummary, TurnView } from '@countersign/workflows/protocol/views';
import type { State } from './tone';

// How each of the protocol's states is worded and coloured, on every page.

export const gateKindLabels: Record<GateKind, string> = {
  select: 'Selection',
  adopt: 'Adoption',
  action: 'Action',
  unknown: 'Unknown outcome',
  question: 'Question',
  budget: 'Budget',
  submit: 'Submission',
  change: 'Change',
};

export const gateStates: Record<GateStatus, State> = {
  open: { tone: 'waiting', label: 'Open' },
  approved: { tone: 'good', label: 'Approved' },
  answered: { tone: 'good', label: 'Answered' },
  rejected: { tone: 'bad', label: 'Rejected' },
  revised: { tone: 'plain', label: 'Changes asked for' },
  superseded: { tone: 'plain', label: 'Superseded' },
  expired: { tone: 'plain', label: 'Expired' },
  cancelled: { tone: 'plain', label: 'Cancelled' },
};

export const voteStates: Record<Verb, State> = {
  approve: { tone: 'good', label: 'approved' },
  answer: { tone: 'good', label: 'answered' },
  reject: { tone: 'bad', label: 'rejected' },
  revise: { tone: 'plain', label: 'asked for changes' },
};

export const outcomeStates: Record<Ending['outcome'], State> = {
  adopted: { tone: 'good', label: 'Adopted' },
  partial: { tone: 'waiting', label: 'Partly adopted' },
  unchanged: { tone: 'plain', label: 'Unchanged' },
  rejected: { tone: 'bad', label: 'Rejected' },
  failed: { tone: 'bad', label: 'Failed' },
  abstained: { tone: 'plain', label: 'Abstained' },
  expired: { tone: 'plain', label: 'Expired' },
  cancelled: { tone: 'plain', label: 'Cancelled' },
  reverted: { tone: 'plain', label: 'Reverted' },
  merged: { tone: 'good', label: 'Merged' },
  closed: { tone: 'plain', label: 'Closed unmerged' },
};

export const turnStates: Record<TurnView['status'], State> = {
  queued: { tone: 'waiting', label: 'Queued' },
  running: { tone: 'active', label: 'Working' },
  // Finishing proves nothing, so it earns no colour. The checks do.
  completed: { tone: 'plain', label: 'Completed' },
  needs_input: { tone: 'plain', label: 'Asked a question' },
  cannot_proceed: { tone: 'bad', label: 'Could not proceed' },
  paused: { tone: 'plain', label: 'Paused' },
  exhausted: { tone: 'plain', label: 'Ran out of budget' },
  cancelled: { tone: 'plain', label: 'Cancelled' },
  failed: { tone: 'bad', label: 'Failed' },
};

export const reviewStates: Record<Review['verdict'], State> = {
  pass: { tone: 'good', label: 'Passed' },
  fail: { tone: 'bad', label: 'Failed' },
};

const effectStates: Record<EffectStatus, State> = {
  confirmed: { tone: 'good', label: 'Confirmed' },
  acknowledged: { tone: 'good', label: 'Acknowledged' },
  failed: { tone: 'bad', label: 'Failed' },
  unknown: { tone: 'waiting', label: 'Outcome unknown' },
};

export function effectState({ status, attestedBy }: Effect): State {
  // A person's word is no proof, so it earns no colour.
  return attestedBy && status !== 'failed'
    ? { tone: 'plain', label: 'Attested' }
    : effectStates[status];
}

export const commitStates: Record<CommitResult['status'], State> = {
  awaiting_approval: { tone: 'waiting', label: 'Awaits people' },
  in_progress: { tone: 'active', label: 'Under way' },
  done: { tone: 'good', label: 'Done' },
  partial: { tone: 'waiting', label: 'Partly done' },
  failed: effectStates.failed,
  unknown: effectStates.unknown,
  rejected: gateStates.rejected,
  expired: gateStates.expired,
};

const stageActivities: Record<Stage, string> = {
  freeze: 'Starting',
  propose: 'Proposing',
  challenge: 'Challenging',
  bid: 'Bidding',
  select: 'Selecting',
  execute: 'Working',
  verify: 'Verifying',
  review: 'Reviewing',
  adopt: 'Planning',
  effect: 'Adopting',
  receipt: 'Closing',
};

export function goalState(goal: GoalSummary): State {
  // A Goal that has an outcome waits again if someone asks to revert it.
  if (goal.status === 'waiting') return { tone: 'waiting', label: 'At a gate' };
  if (goal.paused) return { tone: 'waiting', label: 'Paused' };
  if (goal.reverted) return outcomeStates.reverted;
  if (goal.outcome) return outcomeStates[goal.outcome];
  return { tone: 'active', label: stageActivities[goal.stage] };
}
