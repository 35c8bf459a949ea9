import type { GateRequest } from '@countersign/workflows/protocol/gate';
import { cannotBeUndone } from '@countersign/workflows/rules/step-wording';
import { plural } from '@countersign/workflows/rules/wording';
import type { State } from '../ui/tone';

type Adoption = Extract<GateRequest, { kind: 'adopt' }>;

function checksOf({ checks }: Adoption): State {
  if (checks.length === 0) return { tone: 'waiting', label: 'No checks' };
  const passed = checks.filter((check) => check.after === 'passed').length;
  return passed === checks.length
    ? { tone: 'good', label: `${plural(passed, 'check')} passed` }
    : { tone: 'bad', label: `${passed} of ${checks.length} checks passed` };
}

/** What tells, in a list, how much care a gate needs. */
export function signalsOf(request: GateRequest): State[] {
  const signals: State[] = [];
  if (request.kind === 'select') {
    const challenges = request.proposals.flatMap((proposal) => proposal.challenges);
    signals.push({ tone: 'plain', label: plural(challenges.length, 'Challenge') });
  }
  if (request.kind === 'adopt') {
    signals.push(checksOf(request));
    if (request.editedTests.length > 0) signals.push({ tone: 'waiting', label: 'Edits tests' });
    if (request.review?.verdict === 'fail')
      signals.push({ tone: 'bad', label: 'Failed its review' });
    if (request.dissent) signals.push({ tone: 'waiting', label: 'Open dissent' });
  }
  if ('plan' in request && request.plan.steps.some(cannotBeUndone))
    signals.push({ tone: 'waiting', label: 'Cannot be undone' });
  return signals;
}
