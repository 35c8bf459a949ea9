import type { TrialResult } from '@countersign/workflows/protocol/arena';
import type { ProposalView } from '@countersign/workflows/protocol/arena-views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { listed, plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { LineCounts } from '../diff/line-counts';
import { CheckTable } from '../gate/checks';
import { ToneIcon, toneText } from '../ui/tone';
import { trialState } from './wording';

export function TrialVerdict({ trial }: { trial: TrialResult | null }): ReactNode {
  const { tone, label } = trialState(trial);
  return (
    <span className={`inline-flex items-center gap-1 font-medium ${toneText[tone]}`}>
      <ToneIcon tone={tone} className="size-3.5" />
      {label}
    </span>
  );
}

/** The verdict, and beside it the chief reason to doubt it. */
export function TrialInShort({ trial }: { trial: TrialResult | null }): ReactNode {
  return (
    <>
      <TrialVerdict trial={trial} />
      {Boolean(trial?.editedTests.length) && <span className="text-waiting">Edits tests</span>}
    </>
  );
}

export function TrialSize({ trial }: Pick<ProposalView, 'trial'>): ReactNode {
  if (!trial) return null;
  const { files } = trial.change;
  return (
    <span>
      {plural(files.length, 'file')} <LineCounts files={files} />
    </span>
  );
}

/** What the verifier found, and the reasons to trust it less than it looks. */
export function TrialChecks({ trial }: { trial: TrialResult }): ReactNode {
  const { checks, editedTests, passed } = trial;
  const provesNothing =
    passed && checks.length > 0 && checks.every(({ before }) => before === 'passed');
  return (
    <>
      <CheckTable narrow checks={checks.map((check) => ({ ...check, run: check.name }))} />
      {provesNothing && <p className="text-waiting">They passed before the change too.</p>}
      {editedTests.length > 0 && (
        <p className="text-waiting">
          It edits tests, or what a check runs: {visibleLine(listed(editedTests))}.
        </p>
      )}
    </>
  );
}
