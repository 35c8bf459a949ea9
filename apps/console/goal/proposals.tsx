import type { GoalView } from '@countersign/workflows/protocol/views';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Absentees } from '../arena/absentees';
import { Comparison } from '../arena/comparison';
import { ProposalWords } from '../arena/proposal-words';
import { Disclosure } from '../ui/disclosure';
import { Section } from '../ui/page';

/** Those of the latest round, in short. Their gate has them in full. */
export function Proposals({ goal: { arena, gates, closedGates } }: { goal: GoalView }): ReactNode {
  if (!arena) return null;
  const { round, proposals, absent } = arena;
  const gate = [...closedGates, ...gates].findLast(
    ({ request }) => request.kind === 'select' && request.round === round,
  );
  const page = gate && `/gates/${gate.id}`;
  const compare = page && (
    <Link href={page} prefetch={false} className="link">
      Compare them
    </Link>
  );
  return (
    <>
      {proposals.length > 0 && (
        <Section
          id="proposals"
          title={round > 1 ? `The Proposals of round ${round}` : 'The Proposals'}
          aside={compare}
        >
          <Comparison arena={arena} page={page ?? null} />
          {!page && (
            <Disclosure label="Read them in full">
              <div className="space-y-2 text-sm">
                {proposals.map((proposal) => (
                  <ProposalWords key={proposal.id} proposal={proposal} />
                ))}
              </div>
            </Disclosure>
          )}
        </Section>
      )}
      <Absentees absent={absent} />
    </>
  );
}
