import type { GateKind, GateStatus, Verb } from '../protocol/gate';
import { Ask } from '../protocol/verdict';

/** With no rule that matches, one approver is asked. */
export const defaultAsk: Ask = Ask.parse({ rule: 'default', ruleVersion: 1, quorum: 1 });

export const DEFAULT_EXPIRY_MS = 14 * 86_400_000;

export const verbsOf: Record<GateKind, Verb[]> = {
  adopt: ['approve', 'revise', 'reject'],
  action: ['approve', 'reject'],
  budget: ['approve', 'reject'],
  question: ['answer', 'reject'],
};

/** These two send their comment to the agent, so they mean nothing without one. */
export function needsComment(verb: Verb): boolean {
  return verb === 'revise' || verb === 'answer';
}

/** One vote against closes a gate. Approval needs every ask met, each by different people. */
export function tally(asks: Ask[], votes: { by: { id: string }; verb: Verb }[]): GateStatus {
  const voters = (verb: Verb): number =>
    new Set(votes.filter((vote) => vote.verb === verb).map((vote) => vote.by.id)).size;
  if (voters('reject') > 0) return 'rejected';
  if (voters('revise') > 0) return 'revised';
  if (voters('answer') > 0) return 'answered';
  const needed = asks.reduce((sum, ask) => sum + ask.quorum, 0);
  return voters('approve') >= Math.max(needed, 1) ? 'approved' : 'open';
}
