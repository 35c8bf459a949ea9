import type { ArenaView, BidView } from '@countersign/workflows/protocol/arena-views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { ReactNode } from 'react';
import { ContractTerms } from '../team/contract-terms';
import { WordFrame } from '../ui/agent-word';
import { Section } from '../ui/page';
import { Points } from '../ui/points';
import { Badge } from '../ui/tone';
import { TrialInShort } from './trial';
import { describeTeam, formatEstimate, standingState } from './wording';

export const radioId = (bid: string): string => `bid-${bid}`;

interface Props {
  arena: ArenaView;
  picked: string | null;
  onPick(bid: string): void;
}

/** Picking one shows its Contract, and decides nothing. */
export function Teams({
  arena: { bids, proposals, leftOut, selected },
  picked,
  onPick,
}: Props): ReactNode {
  const claims = leftOut.map((claim, index) => ({ ...claim, number: index + 1 }));
  return (
    <Section id="teams" title="The teams on offer">
      <div
        role="radiogroup"
        aria-label="Proposal and team"
        className="panel divide-y overflow-clip text-sm"
      >
        {bids.map((bid) => (
          <label
            key={bid.id}
            className="flex cursor-pointer gap-2.5 px-3 py-2 hover:bg-sunken has-checked:bg-accent-wash"
          >
            <input
              type="radio"
              name="bid"
              id={radioId(bid.id)}
              checked={bid.id === picked}
              onChange={() => onPick(bid.id)}
              className="mt-0.5 size-4 shrink-0 accent-accent-fill"
            />
            <span className="min-w-0 grow">
              <span className="font-semibold">{bid.id}</span> · {visibleLine(describeTeam(bid))}
              <span className="flex flex-wrap gap-x-2.5 text-muted text-xs/5">
                <TrialInShort
                  trial={proposals.find(({ id }) => id === bid.proposal)?.trial ?? null}
                />
                {(bid.estimate.usd ?? bid.estimate.minutes) !== null &&
                  `Own estimate: ${formatEstimate(bid.estimate)}`}
              </span>
            </span>
            {bid.id === selected && <Badge {...standingState(true)} />}
          </label>
        ))}
      </div>
      {claims.length > 0 && (
        <div className="space-y-1 text-sm">
          <h3 className="font-medium">Claims that are in no team</h3>
          <ul className="space-y-1 text-muted">
            {claims.map(({ number, agent, role, reason }) => (
              <li key={number}>
                <span className="text-ink">
                  {agent} as {visibleLine(role, 80)}:
                </span>{' '}
                {visibleLine(reason)}
              </li>
            ))}
          </ul>
        </div>
      )}
    </Section>
  );
}

export function BidContract({
  bid,
  signed,
}: {
  bid: BidView | undefined;
  signed: boolean;
}): ReactNode {
  if (!bid) {
    return (
      <Section title="The Contract">
        <p className="panel px-3 py-2.5 text-muted text-sm">Pick a team to read its Contract.</p>
      </Section>
    );
  }
  return (
    <Section title={signed ? 'The Contract that was signed' : `The Contract for ${bid.id}`}>
      <ContractTerms contract={bid.contract} />
      {bid.members.length > 1 && bid.risks.length > 0 && (
        <div className="text-sm">
          <WordFrame agent="The team">
            <p className="text-muted text-xs/5">Risks and limits</p>
            <Points points={bid.risks} />
          </WordFrame>
        </div>
      )}
    </Section>
  );
}
