import type { TeamBid } from '@countersign/workflows/protocol/arena';
import type { Decision } from '@countersign/workflows/protocol/gate';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { ReactNode } from 'react';
import { Ruling } from '../evidence/ruling';
import { Fact, Facts } from '../ui/facts';
import { Paragraph, Untrusted } from '../ui/untrusted';
import { describeTeam } from './wording';

interface Props {
  bid: Pick<TeamBid, 'id' | 'proposal' | 'members'>;
  proposals: { id: string; agent: string }[];
  decision: Pick<Decision, 'votes' | 'rules' | 'override'> & { reason: string | null };
}

/** What won, why, and what lost. */
export function Selection({ bid, proposals, decision }: Props): ReactNode {
  const { votes, rules, override, reason } = decision;
  const reasons = override
    ? [{ by: override.by, comment: override.reason }]
    : votes.filter(({ choice }) => choice === bid.id);
  const lost = proposals.filter(({ id }) => id !== bid.proposal);
  return (
    <Facts className="panel px-3 py-2.5 sm:px-4">
      <Fact label="Won">
        <span className="font-semibold">Proposal {bid.proposal}</span>, with{' '}
        {visibleLine(describeTeam(bid))}
      </Fact>
      <Fact label="Why">
        <Ruling rules={rules} allowed />
        {reasons.length === 0 && reason && <Paragraph>{reason}</Paragraph>}
        {reasons.map(({ by, comment }) => (
          <Paragraph key={by.id}>
            {comment ? `${by.name}: “${comment}”` : `${by.name} gave no reason.`}
          </Paragraph>
        ))}
      </Fact>
      <Fact label="Lost">
        <Untrusted>
          {lost.map(({ id, agent }) => `${id} by ${agent}`).join(', ') || 'It was the only one.'}
        </Untrusted>
      </Fact>
    </Facts>
  );
}
