import type { GoalRow, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { SelectRequest } from '@countersign/workflows/protocol/gate';
import { roundIn } from '@countersign/workflows/rules/barrier';
import { assembleBids } from '@countersign/workflows/rules/bids';
import { budgetLeft } from '@countersign/workflows/rules/bids-budget';
import { selectRequestIn } from '@countersign/workflows/rules/selection';
import { selectRequest } from '@countersign/workflows/rules/selection-request';
import { frozenIn, type Story } from '@countersign/workflows/rules/story';
import { budgetOf, readSpend } from '../budgets/spend';
import { enterStage } from '../goals/lock-goal';
import { putObject } from '../ledger/blobs';
import { record } from '../ledger/chain';

/** Records the round's bids, and answers what its gate asks. Open it in the same transaction. */
export async function assembleRound(
  tx: Transaction,
  row: GoalRow,
  story: Story,
  round: number,
): Promise<SelectRequest> {
  // Bids depend on what is left of the budget, which a second try could find changed.
  const asked = selectRequestIn(story, round);
  if (asked) return asked;

  const { content: goal, link } = frozenIn(story);
  const left = budgetLeft(budgetOf(row), await readSpend(tx, row));
  const drafts = assembleBids({ ...roundIn(story, round), goal, goalDigest: link.content, left });
  if (drafts.bids.length === 0) {
    throw new CountersignError(
      'refused',
      'No agent could write any Proposal. Add one that takes part in the execute phase to `arena.agents` or `fallback`.',
    );
  }
  const bids: SelectRequest['bids'] = [];
  for (const draft of drafts.bids) {
    const { id, proposal } = draft;
    const contract = await putObject(tx, draft.contract);
    const content = { ...draft, contract };
    const digest = await record(tx, row.id, `${round}/${id}`, { type: 'bid.assembled', content });
    bids.push({ id, proposal, digest, contract });
  }
  await enterStage(tx, row.id, 'select');
  return selectRequest(story, { round, bids, leftOut: drafts.leftOut });
}
