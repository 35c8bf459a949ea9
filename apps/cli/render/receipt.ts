import type { Receipt } from '@countersign/workflows/protocol/receipt';
import { describeRuling } from '@countersign/workflows/rules/gate-rules';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { usdOf } from '@countersign/workflows/rules/wording';
import { describeOverride } from './approvals';
import type { Colors } from './colors';
import { describeFiles } from './diff';
import { describeSpend, paintOutcome } from './goal';
import { exact, facts, lines } from './layout';

export function renderVerified(
  { receipt, keyId, digest }: { receipt: Receipt; keyId: string; digest: string },
  colors: Colors,
): string {
  const votes = receipt.decisions.flatMap(({ kind, votes }) =>
    votes.map((vote) => `${vote.verb} (${kind}) by ${visibleLine(vote.by.email)}`),
  );
  const rulings = receipt.decisions
    .filter(({ rules }) => rules.length > 0)
    .map(({ kind, status, rules }) =>
      exact(`${kind}: ${describeRuling(status === 'approved' ? 'Allowed' : 'Denied', rules)}`),
    );
  const overrides = receipt.decisions.flatMap(({ kind, override }) =>
    override ? [colors.red(`! The ${kind} gate: ${describeOverride(override)}`)] : [],
  );
  const budget = { ...receipt.budget, usd: usdOf(receipt.budget.microUsd) };
  return lines(
    `${colors.green('✓')} Receipt ${receipt.number} is valid: this key signed it, and it has not changed since.`,
    ...overrides,
    facts(
      {
        Goal: `${exact(receipt.goal.id)}  ${visibleLine(receipt.goal.title)}`,
        Outcome: paintOutcome(receipt.outcome, colors),
        Reason: visibleLine(receipt.reason),
        Closed: receipt.closedAt,
        Changes: receipt.artifact && describeFiles(receipt.artifact.files),
        Votes: votes.join('; '),
        Rules: rulings.join('; '),
        Cost: describeSpend({ spent: receipt.spent, budget }),
        Key: exact(keyId),
        Digest: exact(digest),
      },
      colors,
    ),
  );
}
