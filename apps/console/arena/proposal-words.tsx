import type { Proposal } from '@countersign/workflows/protocol/arena';
import type { ReactNode } from 'react';
import { Prose, WordFrame } from '../ui/agent-word';
import { Points } from '../ui/points';
import { formatEstimate } from './wording';

const lists = [
  ['assumptions', 'Assumes'],
  ['risks', 'Risks'],
  ['needs', 'Needs'],
  ['artifacts', 'Will deliver'],
  ['evidencePlan', 'Evidence plan'],
] as const;

function Entry({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt className="text-muted text-xs/5">{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** All that its agent says of a Proposal, the estimate and the confidence too. */
export function ProposalWords({ proposal }: { proposal: Omit<Proposal, 'trial'> }): ReactNode {
  const { agent, approach, estimate, confidence } = proposal;
  return (
    <WordFrame agent={agent} verb="proposes">
      <Prose>{approach}</Prose>
      <dl className="space-y-1.5">
        {lists.map(
          ([field, label]) =>
            proposal[field].length > 0 && (
              <Entry key={field} label={label}>
                <Points points={proposal[field]} />
              </Entry>
            ),
        )}
        <Entry label="Its own estimate">
          {formatEstimate(estimate)}
          {confidence !== null && ` · ${Math.round(confidence * 100)}% sure`}
        </Entry>
      </dl>
    </WordFrame>
  );
}
