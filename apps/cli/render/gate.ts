import type { GateSummary, GateView } from '@countersign/workflows/protocol/views';
import { commitOf, doubtIn } from '@countersign/workflows/rules/step-wording';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { formatLimit, plural } from '@countersign/workflows/rules/wording';
import { trialsAt } from '../follow/read-trial';
import { renderApprovals } from './approvals';
import { renderComparison } from './arena';
import { renderChecks } from './checks';
import type { Colors } from './colors';
import { renderChanges } from './definitions';
import { describeFiles, renderDiff, renderFiles, startOfDiff } from './diff';
import { renderCitations, renderEffects } from './effects';
import { renderShortlist } from './fit';
import { describeBase, describeSpend } from './goal';
import {
  exact,
  facts,
  fromNow,
  indent,
  lines,
  type Part,
  paragraphs,
  quote,
  section,
  table,
} from './layout';
import { renderLineComments } from './line-comments';
import { renderProposal } from './proposal';
import { renderDissent, renderReview } from './review';
import { renderConsequences, renderSteps } from './steps';
import { renderBids } from './team';

/** The diff comes first and the consequence last, so that what is signed for is next to the prompt. */
export function renderGate(gate: GateView, diff: string | null, colors: Colors): string {
  const { artifact, request, review } = gate;
  const judged = review?.preferences.map(({ preference }) => preference) ?? [];
  const reverts = 'plan' in gate.request && gate.request.plan.steps.some((step) => step.undo);
  const summary = !reverts && artifact?.summary.trim();
  const owner = exact(gate.goal ?? `the project ${gate.project}`);
  const filesTitle = reverts ? 'Changes to take back' : 'Changes';
  return paragraphs(
    lines(
      colors.bold(visibleLine(gate.title, 500)),
      colors.dim(`${gate.kind} gate ${exact(gate.id)} of ${owner}, ${gate.status}`),
    ),
    section('Brief', gate.brief.trim() && quote(gate.brief, colors, 12), colors),
    section('Constraints', bullets(gate.constraints), colors),
    section('Preferences', bullets(gate.prefer.filter((one) => !judged.includes(one))), colors),
    renderArena(gate, colors),
    diff && shownDiff(gate, diff, colors),
    artifact &&
      section(
        `${filesTitle}: ${describeFiles(artifact.files)}`,
        renderFiles(artifact.files, colors),
        colors,
      ),
    artifact &&
      section(
        `What ${visibleLine(artifact.agent)} says (its own word, not verified)`,
        summary && quote(summary, colors),
        colors,
      ),
    request.kind === 'adopt' &&
      section('Checks, rerun by Countersign', renderChecks(request.checks, colors), colors),
    renderReview(review, colors),
    !gate.arena && renderDissent(gate.dissent, colors),
    section('Citations', renderCitations(gate.evidence, colors), colors),
    renderSteps(gate.request, colors),
    gateFacts(gate, colors),
    section('Rules', renderApprovals(gate, colors), colors),
    renderShortlist(gate.shortlist, colors),
    gate.arena && renderComparison(gate.arena, colors),
    lines(...gate.warnings.map((warning) => colors.yellow(`! ${visibleLine(warning, 1000)}`))),
    renderAsk(gate, colors),
    section('Votes', renderVotes(gate, colors), colors),
    section('What came of it', renderEffects(gate.effects, colors), colors),
  );
}

function bullets(items: string[]): string {
  return lines(...items.map((item) => `  - ${visibleLine(item, 1000)}`));
}

function shownDiff(gate: GateView, diff: string, colors: Colors): string {
  const { start, linesLeft } = startOfDiff(diff);
  return lines(
    renderDiff(start, colors),
    linesLeft > 0 &&
      colors.yellow(
        `… ${plural(linesLeft, 'more line')}. Read them all: countersign gate diff ${exact(gate.id)}`,
      ),
    gate.artifact?.diffCut &&
      colors.yellow('The diff is too long to keep whole. The change is not cut.'),
  );
}

/** A `select` gate's Proposals and options in full. */
function renderArena({ arena }: GateView, colors: Colors): Part {
  if (!arena) return null;
  return paragraphs(
    ...arena.proposals.map((proposal) => renderProposal(proposal, arena.challenges, colors)),
    renderBids(arena, colors),
  );
}

function gateFacts(gate: GateView, colors: Colors): string {
  const { base, spent, budget } = gate;
  const commit = commitOf(gate.request);
  return facts(
    {
      'Asked by': commit && `the agent ${exact(commit.agent)}, in turn ${commit.turn}`,
      Requester: exact(gate.requester.email),
      Base: base && describeBase(base),
      Agents: gate.starts?.agents.map(exact).join(', '),
      Runs: gate.starts?.commands.map((command) => `\`${exact(command)}\``).join(', '),
      Network: gate.hosts.map(exact).join(', '),
      Cost: spent && budget && describeSpend({ spent, budget }),
      Replaces: gate.supersedes && exact(gate.supersedes),
      'Replaced by': gate.supersededBy && exact(gate.supersededBy),
      Expires: gate.status === 'open' && fromNow(gate.expiresAt),
      Digest: gate.digest,
      Console: exact(gate.url),
    },
    colors,
  );
}

function renderAsk(gate: GateView, colors: Colors): Part {
  const { request, status, goal, headline } = gate;
  const title = status === 'open' ? 'If you approve' : 'What was asked';
  switch (request.kind) {
    case 'adopt':
    case 'action': {
      const { steps } = request.plan;
      const undo =
        steps.some((step) => step.reversible && !step.readOnly) &&
        `  To undo it later: countersign goal revert ${exact(goal ?? '')}`;
      return section(
        title,
        lines(renderConsequences(steps, colors), undo && colors.dim(undo)),
        colors,
      );
    }
    case 'unknown': {
      const doubt = {
        Step: exact(request.step.consequence),
        'In doubt': visibleLine(doubtIn(request), 1000),
        'Look at': exact(request.step.target),
        Plan: `countersign gate show ${exact(request.gate)}`,
      };
      return section(
        status === 'open' ? 'Did this happen?' : title,
        indent(facts(doubt, colors)),
        colors,
      );
    }
    case 'question':
      return section(
        `${visibleLine(request.agent)} asks`,
        quote(request.question, colors, 200),
        colors,
      );
    case 'select': {
      const trials = trialsAt(gate).map(exact).join('|');
      const read = `  To read a trial: countersign gate diff ${exact(gate.id)} --option ${trials}`;
      return section(title, lines(indent(exact(headline)), trials && colors.dim(read)), colors);
    }
    case 'submit':
      return section(title, indent(exact(headline)), colors);
    case 'change': {
      const remedy = request.suggestion?.remedy;
      const body =
        remedy?.kind === 'tool'
          ? quote(remedy.brief, colors, 60)
          : renderChanges(request.changes, true, colors);
      return section(title, indent(lines(remedy && exact(headline), body)), colors);
    }
    case 'budget': {
      if (request.scope !== undefined) return section(title, indent(exact(headline)), colors);
      const [from, to] = [request.from, request.to].map((budget) =>
        formatLimit(budget, request.dimension),
      );
      return section(
        title,
        `  The budget rises from ${from} to ${to}, and the work goes on.`,
        colors,
      );
    }
  }
}

function renderVotes({ votes }: GateView, colors: Colors): string {
  return lines(
    ...votes.flatMap((vote) => [
      `  ${visibleLine(vote.by.email)}: ${vote.choice ? `chose ${exact(vote.choice)}` : vote.verb}, ${fromNow(vote.at)}`,
      vote.comment && quote(vote.comment, colors),
      renderLineComments(vote.lineComments, colors),
    ]),
  );
}

export function renderGateList(gates: GateSummary[], colors: Colors): string {
  return table([
    ['GATE', 'KIND', 'STATUS', 'OPENED', 'GOAL', 'TITLE'].map(colors.dim),
    ...gates.map((gate) => [
      exact(gate.id),
      gate.kind,
      gate.status,
      fromNow(gate.openedAt),
      exact(gate.goal ?? '-'),
      visibleLine(gate.title, 70),
    ]),
  ]);
}
