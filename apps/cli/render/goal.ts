import type { Base, Ending } from '@countersign/workflows/protocol/goal';
import type { GoalSummary, GoalView, TimelineEntry } from '@countersign/workflows/protocol/views';
import { otherEffects } from '@countersign/workflows/rules/step-wording';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import {
  formatCost,
  formatDuration,
  formatUsd,
  plural,
} from '@countersign/workflows/rules/wording';
import { describeOpenBarrier, renderComparison } from './arena';
import { arenaFacts } from './arena-facts';
import { renderPauses } from './budget';
import type { Colors } from './colors';
import { describeFiles, renderFiles } from './diff';
import { renderCitations, renderCommits, renderEffects } from './effects';
import { renderShortlist } from './fit';
import { exact, facts, fromNow, indent, lines, paragraphs, quote, section, table } from './layout';
import { originFacts } from './origin';
import { renderDissent, renderReview } from './review';
import { renderContract, renderHandoffs } from './team';

export function renderGoal(goal: GoalView, colors: Colors): string {
  const { artifact } = goal;
  return paragraphs(
    lines(colors.bold(visibleLine(goal.title, 500)), goalFacts(goal, colors)),
    section(
      'Timeline',
      indent(lines(...goal.timeline.map((entry) => renderEntry(entry, colors)))),
      colors,
    ),
    renderShortlist(goal.shortlist, colors),
    renderArena(goal, colors),
    renderHandoffs(goal.handoffs, colors),
    artifact &&
      section(
        `Changes: ${describeFiles(artifact.files)}`,
        renderFiles(artifact.files, colors),
        colors,
      ),
    renderReview(
      goal.reviews.findLast((review) => review.artifact === artifact?.digest),
      colors,
    ),
    renderDissent(goal.dissent, colors),
    section('Citations', renderCitations(goal.evidence, colors), colors),
    section('Commits', renderCommits(goal, colors), colors),
    section('Effects', renderEffects(otherEffects(goal), colors), colors),
    section('Receipts', goal.receipts.length > 1 && renderReceipts(goal, colors), colors),
    renderStanding(goal, colors),
  );
}

function renderArena({ arena, contract, closedGates }: GoalView, colors: Colors): string {
  if (!arena) return '';
  const decided = closedGates.findLast(({ kind }) => kind === 'select');
  return paragraphs(
    renderComparison(arena, colors),
    decided &&
      arena.selected &&
      colors.dim(`The Proposals in full: countersign gate show ${exact(decided.id)}`),
    contract && section('Contract', renderContract(contract, colors), colors),
  );
}

function renderReceipts({ receipts }: GoalView, colors: Colors): string {
  const rows = receipts.map(({ number, outcome, reason }) => [
    String(number),
    paintOutcome(outcome, colors),
    visibleLine(reason),
  ]);
  return indent(table(rows));
}

function goalFacts(goal: GoalView, colors: Colors): string {
  const reviewer = goal.contract?.reviewer ?? goal.submission.reviewer;
  const workers = goal.agents.filter(({ name }) => name !== reviewer);
  return facts(
    {
      Goal: exact(goal.id),
      Status: describeStatus(goal, colors),
      Submitted: `${fromNow(goal.submittedAt)} by ${visibleLine(goal.requester.email)}`,
      ...originFacts(goal.origin),
      Agents:
        !goal.submission.arena && workers.map(({ name }) => visibleLine(name)).join(', then '),
      ...arenaFacts({ ...goal.submission, reviewer }),
      Barrier: goal.status !== 'closed' && goal.arena && describeOpenBarrier(goal.arena),
      Base: goal.base && describeBase(goal.base),
      Deadline: goal.status !== 'closed' && goal.deadlineAt && fromNow(goal.deadlineAt),
      Cost: describeSpend(goal),
      Console: exact(goal.url),
    },
    colors,
  );
}

/** Where the Goal stands, and what can be done next. */
export function renderStanding(goal: GoalView, colors: Colors): string {
  const id = exact(goal.id);
  if (goal.status === 'closed') return renderEnding(goal, colors);
  const pause = goal.paused && renderPauses([goal.paused], colors);
  if (goal.gates.length > 0) {
    const lead = goal.status === 'running' ? 'The work goes on, with an open' : 'Waiting at the';
    return lines(
      pause,
      ...goal.gates.flatMap((gate) => [
        `${colors.yellow(`${lead} ${gate.kind} gate:`)} ${visibleLine(gate.headline)}`,
        facts(
          { Read: `countersign gate show ${exact(gate.id)}`, Console: exact(gate.url) },
          colors,
        ),
      ]),
    );
  }
  const wait = goal.turns.at(-1)?.waiting;
  const state = goal.paused ? 'paused, with its work kept' : wait ? 'queued' : 'running';
  return lines(
    `The Goal ${id} is ${goal.cancelRequested ? 'being cancelled' : state}.`,
    pause ?? wait?.text,
    facts(
      {
        Follow: `countersign goal follow ${id}`,
        Cancel: goal.canCancel && `countersign goal cancel ${id}`,
        Console: exact(goal.url),
      },
      colors,
    ),
  );
}

/** How it last ended: by its follow-up Receipt, if it has one. */
export function lastEnding(goal: GoalView): Ending | null {
  return (
    goal.receipts.at(-1) ?? (goal.outcome && { outcome: goal.outcome, reason: goal.reason ?? '' })
  );
}

function renderEnding(goal: GoalView, colors: Colors): string {
  const id = exact(goal.id);
  const ending = lastEnding(goal);
  const receipt = goal.receipts.at(-1);
  const failed = goal.outcome === 'failed';
  const isFollowUp = goal.receipts.length > 1;
  const label = isFollowUp ? 'Follow-up' : 'Outcome';
  return lines(
    ending && `${colors.bold(`${label}:`)} ${paintOutcome(ending.outcome, colors)}`,
    ending?.reason && quote(ending.reason, colors, 60),
    facts(
      {
        Cost: goal.spent.turns > 0 && describeSpend(goal),
        Output: failed && goal.base !== null && `countersign goal output ${id}`,
        Changes:
          goal.outcome !== 'adopted' && goal.artifact?.files.length
            ? `countersign goal diff ${id}`
            : null,
        Undo: goal.canRevert && `countersign goal revert ${id}`,
        Receipt:
          receipt &&
          `countersign receipt export ${id}${isFollowUp ? ` --number ${receipt.number}` : ''}`,
        Console: exact(receipt?.url ?? goal.url),
      },
      colors,
    ),
  );
}

export function isGood(outcome: Ending['outcome']): boolean {
  return ['adopted', 'unchanged', 'reverted', 'merged'].includes(outcome);
}

export function paintOutcome(outcome: Ending['outcome'], colors: Colors): string {
  if (isGood(outcome)) return colors.green(outcome);
  return ['failed', 'partial'].includes(outcome) ? colors.red(outcome) : colors.yellow(outcome);
}

function describeStatus(goal: GoalSummary, colors: Colors): string {
  if (goal.status === 'waiting') return colors.yellow('waiting');
  if (goal.paused) return colors.yellow('paused');
  if (goal.status === 'running') return `running (${goal.stage})`;
  return paintOutcome(goal.reverted ? 'reverted' : (goal.outcome ?? 'failed'), colors);
}

export function renderEntry({ at, text, tone }: TimelineEntry, colors: Colors): string {
  const marks = {
    plain: colors.dim('·'),
    good: colors.green('✓'),
    bad: colors.red('✗'),
    waiting: colors.yellow('…'),
  };
  const time = new Date(at).toLocaleTimeString('en-GB');
  return `${colors.dim(time)} ${marks[tone]} ${visibleLine(text, 500)}`;
}

export function describeBase({ repository, ref, commit, dirtyPatch }: Base): string {
  if (repository === null) return 'an empty folder';
  const at = [ref, commit?.slice(0, 10)].filter(Boolean).join(' ');
  return exact(`${repository} at ${at}${dirtyPatch ? ', with uncommitted changes' : ''}`);
}

export function describeSpend({ spent, budget }: Pick<GoalView, 'spent' | 'budget'>): string {
  const cost = formatCost(spent);
  return [
    cost === 'unmetered' ? cost : `${cost} of ${formatUsd(budget.microUsd)}`,
    spent.tokens > 0 && plural(spent.tokens, 'token'),
    spent.turns > 0 && plural(spent.turns, 'turn'),
    spent.calls > 0 && plural(spent.calls, 'capability call'),
    spent.timeMs > 0 && `${formatDuration(spent.timeMs)} of work`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function renderGoalList(goals: GoalSummary[], colors: Colors): string {
  return table([
    ['GOAL', 'STATUS', 'SUBMITTED', 'COST', 'TITLE'].map(colors.dim),
    ...goals.map((goal) => [
      exact(goal.id),
      describeStatus(goal, colors),
      fromNow(goal.submittedAt),
      formatCost(goal.spent),
      visibleLine(goal.title, 70),
    ]),
  ]);
}
