import type { Receipt } from '@countersign/workflows/protocol/receipt';
import type { ReactNode } from 'react';
import { Absentees } from '../arena/absentees';
import { Letter } from '../arena/comparison';
import { Objections } from '../arena/objections';
import { ProposalWords } from '../arena/proposal-words';
import { Selection } from '../arena/selection';
import { TrialChecks, TrialVerdict } from '../arena/trial';
import { HandoffWords } from '../team/handoff-words';
import { Section } from '../ui/page';

type Proposals = Receipt['proposals'];

export function Selected({ receipt }: { receipt: Receipt }): ReactNode {
  const winner = receipt.proposals.find(({ selected }) => selected);
  const decision = receipt.decisions.findLast(
    ({ kind, status }) => kind === 'select' && status === 'approved',
  );
  const bid = receipt.bids.find(
    ({ id, round }) => id === decision?.choice && round === winner?.round,
  );
  if (!decision || !bid) return null;
  const proposals = receipt.proposals.filter(({ round }) => round === bid.round);
  return (
    <Section title="The selection">
      <Selection bid={bid} proposals={proposals} decision={decision} />
    </Section>
  );
}

interface ListProps {
  title: string;
  proposals: Proposals;
  receipt: Receipt;
}

function ProposalList({ title, proposals, receipt }: ListProps): ReactNode {
  if (proposals.length === 0) return null;
  const revised = receipt.proposals.some(({ round }) => round > 1);
  return (
    <Section title={title}>
      <ul className="panel divide-y text-sm">
        {proposals.map((proposal) => {
          const { id, round, agent, result } = proposal;
          const against = receipt.challenges.filter(
            (challenge) => challenge.round === round && challenge.proposal === id,
          );
          return (
            <li key={`${round} ${id}`} className="space-y-2 px-3 py-2.5">
              <div className="flex flex-wrap items-center justify-between gap-x-3">
                <h3 className="flex items-center gap-2 font-semibold">
                  <Letter>{id}</Letter> {agent}
                  {revised && <span className="font-normal text-muted">round {round}</span>}
                </h3>
                <TrialVerdict trial={result} />
              </div>
              {result && <TrialChecks trial={result} />}
              <ProposalWords proposal={proposal} />
              <Objections objections={against} />
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

/** Every Proposal of every round, who gave none, and what the team handed on. */
export function ArenaStory({ receipt }: { receipt: Receipt }): ReactNode {
  const { proposals, absent, handoffs } = receipt;
  const won = proposals.filter(({ selected }) => selected);
  const lost = proposals.filter(({ selected }) => !selected);
  return (
    <>
      <ProposalList title="The Proposal that won" proposals={won} receipt={receipt} />
      <ProposalList
        title={won.length > 0 ? 'The Proposals that lost' : 'The Proposals, none selected'}
        proposals={lost}
        receipt={receipt}
      />
      <Absentees absent={absent} />
      {handoffs.length > 0 && (
        <Section title="Handoffs">
          <div className="space-y-2 text-sm">
            {handoffs.map((handoff) => (
              <HandoffWords key={handoff.turn} handoff={handoff} />
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
