import type { Decision, GateRequest } from '../protocol/gate';

type Closed = Pick<Decision, 'status' | 'votes'> &
  Partial<Pick<Decision, 'reason' | 'override' | 'choice'>>;

/** What a Decision keeps beside its outcome: why, what lost, and what dissent stays open. */
export function leftBehind(
  request: GateRequest,
  closed: Closed,
): Partial<Pick<Decision, 'reason' | 'lost' | 'dissent'>> {
  if (request.kind === 'adopt' && request.dissent && closed.status === 'approved') {
    return { dissent: request.dissent };
  }
  if (request.kind !== 'select') return {};
  const won = request.bids.find(({ id }) => id === closed.choice);
  return {
    reason: closed.reason ?? closed.override?.reason ?? commentsOf(closed),
    lost: request.bids.filter((bid) => bid !== won).map(({ id }) => id),
    dissent: request.proposals.find(({ id }) => id === won?.proposal)?.challenges ?? [],
  };
}

/** Only those whose votes decided it give its reason. */
function commentsOf({ status, votes, choice }: Closed): string | null {
  const deciding = votes.filter((vote) =>
    status === 'approved'
      ? vote.choice === choice
      : vote.verb !== 'approve' && (status === 'rejected' || status === 'revised'),
  );
  const comments = deciding.map(({ comment }) => comment).filter(Boolean);
  return comments.join('\n') || null;
}
