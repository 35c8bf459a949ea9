import type { Receipt } from '@countersign/workflows/protocol/receipt';
import { describeRuling } from '@countersign/workflows/rules/gate-rules';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural, usdOf } from '@countersign/workflows/rules/wording';
import { describeOverride } from './approvals';
import type { Colors } from './colors';
import { describeFiles } from './diff';
import { renderShortlist } from './fit';
import { describeSpend, paintOutcome } from './goal';
import {
  exact,
  facts,
  indent,
  lines,
  type Part,
  paragraphs,
  remark,
  section,
  table,
} from './layout';
import { renderLineComments } from './line-comments';
import { originFacts } from './origin';
import { describeTrial } from './proposal';
import { describeReview, renderDissent } from './review';

export function renderVerified(
  { receipt, keyId, digest }: { receipt: Receipt; keyId: string; digest: string },
  colors: Colors,
): string {
  const votes = receipt.decisions.flatMap(({ kind, votes }) =>
    votes.map(
      (vote) =>
        `${vote.choice ? `chose ${exact(vote.choice)}` : vote.verb} (${kind}) by ${visibleLine(vote.by.email)}`,
    ),
  );
  const rulings = receipt.decisions
    .filter(({ rules }) => rules.length > 0)
    .map(({ kind, status, rules, choice }) =>
      exact(
        `${kind}${choice ? ` ${choice}` : ''}: ${describeRuling(status === 'approved' ? 'Allowed' : 'Denied', rules)}`,
      ),
    );
  const overrides = receipt.decisions.flatMap(({ kind, override }) =>
    override ? [colors.red(`! The ${kind} gate: ${describeOverride(override)}`)] : [],
  );
  const budget = { ...receipt.budget, usd: usdOf(receipt.budget.microUsd) };
  const summary = lines(
    `${colors.green('✓')} Receipt ${receipt.number} is valid: this key signed it, and it has not changed since.`,
    ...overrides,
    facts(
      {
        Goal: `${exact(receipt.goal.id)}  ${visibleLine(receipt.goal.title)}`,
        Outcome: paintOutcome(receipt.outcome, colors),
        Reason: visibleLine(receipt.reason),
        Closed: receipt.closedAt,
        ...originFacts(receipt.goal.origin),
        Changes: receipt.artifact && describeFiles(receipt.artifact.files),
        Team: describeTeam(receipt),
        Review: receipt.reviews.map((review) => describeReview(review, colors)).join('; '),
        Votes: votes.join('; '),
        Rules: rulings.join('; '),
        Cost: describeSpend({ spent: receipt.spent, budget }),
        Key: exact(keyId),
        Digest: exact(digest),
      },
      colors,
    ),
  );
  return paragraphs(
    summary,
    renderShortlist(receipt.shortlist, colors),
    renderProposals(receipt, colors),
    renderDissent(receipt.dissent, colors),
    renderCommentsOnLines(receipt, colors),
  );
}

function renderCommentsOnLines({ decisions }: Receipt, colors: Colors): Part {
  const said = decisions
    .flatMap(({ votes }) => votes)
    .filter(({ lineComments }) => lineComments)
    .map(({ by, verb, lineComments }) =>
      lines(
        `  ${visibleLine(by.email)} (${verb})`,
        indent(renderLineComments(lineComments, colors)),
      ),
    );
  return said.length > 0 && section('Line comments', lines(...said), colors);
}

function describeTeam({ bids, decisions }: Receipt): Part {
  const choice = decisions.findLast(({ kind }) => kind === 'select')?.choice;
  const members = bids.findLast(({ id }) => id === choice)?.members;
  return members
    ?.map(({ agent, role }) => `${visibleLine(agent)} as ${visibleLine(role)}`)
    .join(', ');
}

/** Every round's Proposals, the losers too, and what people said when they decided. */
function renderProposals(
  { proposals, challenges, absent, decisions }: Receipt,
  colors: Colors,
): Part {
  const rows = proposals.map(({ id, round, agent, result, selected }) => [
    `round ${round}`,
    exact(id),
    visibleLine(agent),
    selected ? colors.green('selected') : 'lost',
    `trial: ${describeTrial(result, colors)}`,
    plural(
      challenges.filter((one) => one.proposal === id && one.round === round).length,
      'challenge',
    ),
  ]);
  const reasons = decisions
    .flatMap(({ kind, votes }) => (kind === 'select' ? votes : []))
    .filter(({ comment }) => comment !== '')
    .map(({ by, verb, comment }) =>
      remark(`${visibleLine(by.email)} (${verb})`, [comment], colors),
    );
  const away = absent.map(
    ({ agent, barrier, cause }) => `  Absent at ${barrier}: ${visibleLine(agent)} (${cause})`,
  );
  return section('Proposals', lines(indent(table(rows)), ...away, ...reasons), colors);
}
