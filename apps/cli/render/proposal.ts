import type { Challenge, TrialResult } from '@countersign/workflows/protocol/arena';
import type { ProposalView } from '@countersign/workflows/protocol/arena-views';
import { MICRO_USD_PER_USD } from '@countersign/workflows/protocol/budget';
import type { CheckVerdict } from '@countersign/workflows/protocol/evidence';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { formatDuration, formatUsd, listed } from '@countersign/workflows/rules/wording';
import { renderChecks } from './checks';
import type { Colors } from './colors';
import { describeFiles } from './diff';
import { exact, indent, lines, type Part, quote, remark } from './layout';
import { renderObjection } from './review';

/** One Proposal in full, with what the verifier found and what was said against it. */
export function renderProposal(
  proposal: ProposalView,
  challenges: Challenge[],
  colors: Colors,
): string {
  const { id, agent, confidence } = proposal;
  const said = (title: string, texts: string[]): Part =>
    texts.length > 0 && remark(colors.dim(title), texts, colors);
  const guesses = [
    describeEstimate(proposal.estimate),
    confidence !== null && `${Math.round(confidence * 100)}% confident`,
  ].filter(Boolean);
  return lines(
    `${colors.bold(`Proposal ${exact(id)}, by ${visibleLine(agent)}`)} ${colors.dim('(its own words)')}`,
    quote(proposal.approach, colors),
    said('Assumes', proposal.assumptions),
    said('Risks', proposal.risks),
    said('Needs', proposal.needs),
    said('Delivers', proposal.artifacts),
    said('Would show it by', proposal.evidencePlan),
    guesses.length > 0 && `  ${colors.dim('Its estimate:')} ${guesses.join(', ')}`,
    renderTrial(proposal, colors),
    ...challenges
      .filter((challenge) => challenge.proposal === id)
      .map((challenge) => renderObjection({ ...challenge, from: 'challenge' }, colors)),
  );
}

function renderTrial({ trial }: ProposalView, colors: Colors): Part {
  if (!trial) return null;
  const faults = trial.evidence.filter(
    ({ kind, artifact, passed }) => kind !== 'check' && artifact !== null && passed === false,
  );
  return lines(
    `  ${colors.dim('Trial, checked by Countersign:')} ${describeFiles(trial.change.files)}`,
    indent(renderChecks(trial.checks, colors)),
    ...faults.map(({ name, detail }) =>
      remark(colors.red(`Failed: ${visibleLine(name)}`), [detail], colors),
    ),
    trial.editedTests.length > 0 &&
      colors.yellow(
        `  ! It edits tests, or what a check runs: ${exact(listed(trial.editedTests))}`,
      ),
  );
}

export function describeTrial(trial: TrialResult | null, colors: Colors): string {
  if (!trial) return colors.dim('none');
  if (trial.passed === null) return colors.yellow('unverified');
  const { checks, editedTests } = trial;
  const count = (verdict: CheckVerdict): string =>
    `${checks.filter(({ after }) => after === verdict).length}/${checks.length}`;
  const score = count('passed');
  if (!trial.passed)
    return colors.red(
      checks.some(({ after }) => after === 'failed') ? `failed ${count('failed')}` : 'failed',
    );
  if (checks.length === 0) return colors.yellow('no checks');
  return editedTests.length > 0
    ? colors.yellow(`passed ${score}, edits tests`)
    : colors.green(`passed ${score}`);
}

export function describeProposalCost({ spent }: ProposalView): string {
  const cost = spent.unmetered ? 'unmetered' : dollars(spent.usd);
  return `${cost}, ${formatDuration(spent.timeMs)}`;
}

export function describeEstimate({ usd, minutes }: ProposalView['estimate']): string {
  return [usd !== null && dollars(usd), minutes !== null && formatDuration(minutes * 60_000)]
    .filter(Boolean)
    .join(', ');
}

function dollars(usd: number): string {
  return formatUsd(Math.round(usd * MICRO_USD_PER_USD));
}
