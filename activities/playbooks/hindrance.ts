import type { Transaction } from '@countersign/prisma/client';
import type { PlaybookAddress } from '@countersign/workflows/protocol/playbook-views';
import { sharesOf } from '@countersign/workflows/rules/budget-caps';
import { covers, type Scope } from '@countersign/workflows/rules/budget-scope';
import { readBudgets, type Standing, standingsOf } from '../budgets/wider-budgets';
import { describePause, pauseOn } from '../pause/paused';

/** The pause or the spent budget that keeps a Playbook from starting now, in a sentence. */
export async function hindranceTo(
  db: Transaction,
  { project, name }: PlaybookAddress,
  watch: string | null,
): Promise<string | null> {
  const work: Scope = { project, agent: '', playbook: name, watch: watch ?? '' };
  const pause = await pauseOn(db, work);
  if (pause) return describePause(pause);
  const budgets = (await readBudgets(db)).filter(({ scope }) => covers(scope, work));
  for (const standing of await standingsOf(db, budgets, new Date())) {
    // A limit of 0 forbids one kind of spending, such as model calls, which a script can do without.
    const fullest = sharesOf(standing).find(({ most }) => most > 0);
    if (fullest && (fullest.share >= 1 || (await hasRefusedACall(db, standing)))) {
      return standing.explain?.(fullest.dimension).text ?? null;
    }
  }
  return null;
}

/** A call must fit whole, so dollars run out short of 100%. A wider budget may still fit this one's. */
async function hasRefusedACall(
  db: Transaction,
  { scope, digest, period }: Standing,
): Promise<boolean> {
  if (!scope.playbook && !scope.watch) return false;
  const where = { digest, periodStart: period.start, type: 'budget.exhausted' };
  return (await db.budgetAlert.count({ where })) > 0;
}
