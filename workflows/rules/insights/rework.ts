import type { ReworkCause } from '../../protocol/insights';
import type { GoalEvent } from '../../protocol/ledger';

/** The events that `reworkIn` reads. */
export const reworkEvents: GoalEvent['type'][] = [
  'contract.signed',
  'turn.ended',
  'tree.verified',
  'review.published',
  'gate.decided',
  'goal.closed',
];

/** Why work was done again, or undone. A failure after which nobody tried again is no rework. */
export function reworkIn(story: GoalEvent[]): ReworkCause[] {
  const causes = new Set<ReworkCause>();
  let pending: ReworkCause[] = [];
  let writer: string | null = null;
  for (const { type, content } of story) {
    // What failed before this was a trial, and losing is what trials are for.
    if (type === 'contract.signed') pending = [];
    if (type === 'tree.verified' && content.artifact !== null && !content.passed)
      pending.push('checks');
    if (type === 'review.published' && content.verdict === 'fail') pending.push('review');
    if (type === 'gate.decided' && content.status === 'revised') causes.add('revision');
    if (type === 'goal.closed' && ['reverted', 'closed'].includes(content.outcome))
      causes.add('takenBack');
    if (type !== 'turn.ended' || content.duty.kind !== 'write' || content.attempts === 0) continue;
    for (const cause of pending.splice(0)) causes.add(cause);
    if (writer !== null && writer !== content.agent) causes.add('takeover');
    writer = content.agent;
  }
  return [...causes];
}
