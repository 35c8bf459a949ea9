import type { ProposalView } from '@countersign/workflows/protocol/arena-views';
import type { ReactNode } from 'react';
import { Diff } from '../diff/diff';
import { EvidenceList } from '../evidence/evidence-list';
import { Disclosure } from '../ui/disclosure';
import { Segments } from '../ui/segments';

interface Props {
  goalId: string;
  proposals: ProposalView[];
  shown: string | undefined;
  onShow(proposal: string): void;
}

/** One at a time, since a column is too narrow for a diff. */
export function TrialDiffs({ goalId, proposals, shown, onShow }: Props): ReactNode {
  const tried = proposals.filter(({ trial }) => trial);
  const proposal = tried.find(({ id }) => id === shown) ?? tried[0];
  if (!proposal?.trial) return null;
  const { change, evidence } = proposal.trial;
  return (
    <div id="trials" className="min-w-0 scroll-mt-4 space-y-2.5">
      <div className="overflow-x-auto">
        <Segments
          label="Whose trial"
          options={tried.map(({ id }) => ({ id, label: `Trial ${id}` }))}
          value={proposal.id}
          onChange={onShow}
        />
      </div>
      <Diff
        key={change.digest}
        title={`What ${proposal.id} changes`}
        goalId={goalId}
        artifact={change}
      />
      {evidence.length > 0 && (
        <Disclosure label={`The Evidence about ${proposal.id}, with its checks’ output`}>
          <EvidenceList
            goalId={goalId}
            evidence={evidence.filter(({ kind }) => kind !== 'summary')}
            latest={change.digest}
          />
        </Disclosure>
      )}
    </div>
  );
}
