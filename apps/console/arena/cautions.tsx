import type { ArenaView } from '@countersign/workflows/protocol/arena-views';
import { plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Notice } from '../ui/notice';

interface Props {
  arena: ArenaView;
  proposal: string | undefined;
}

/** What stands against the picked Proposal, beside the button that would select it. */
export function Cautions({ arena: { proposals, challenges }, proposal }: Props): ReactNode {
  const trial = proposals.find(({ id }) => id === proposal)?.trial;
  const against = challenges.filter((challenge) => challenge.proposal === proposal).length;
  const cautions = [
    trial?.passed === false && `The trial of ${proposal} failed.`,
    Boolean(trial?.editedTests.length) && 'Its trial edits tests, or what a check runs.',
    against > 0 &&
      `${plural(against, 'Challenge')} to ${proposal} will stay on record as open dissent.`,
  ].filter(Boolean);
  if (cautions.length === 0) return null;
  return (
    <Notice tone="waiting" role="status">
      {cautions.join(' ')}
    </Notice>
  );
}
