import type { GateRow, GoalRow, Transaction } from '@countersign/prisma/client';
import { ArenaView } from '@countersign/workflows/protocol/arena-views';
import { Gate } from '@countersign/workflows/protocol/gate';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { type StandIns, standInsOf, withStandIns } from '@countersign/workflows/rules/blind';
import { decisionOn, eventsOf, gatesIn, type Story } from '@countersign/workflows/rules/story';
import { showArena } from '../arena/show-arena';
import { findGoal } from '../goals/lock-goal';
import { readStory } from '../ledger/chain';
import { evaluateCondition } from '../policy/condition';
import { factsBeforeSelection } from '../policy/facts';
import { governs, readPolicies } from '../policy/read-policies';

/**
 * `null` unless authors are hidden now. A request to revise reveals nobody, since the next round's
 * Proposals would be easy to match with these.
 */
export async function standInsFor(
  db: Transaction,
  row: GoalRow,
  story: Story,
): Promise<StandIns | null> {
  const goal = eventsOf(story, 'goal.frozen')[0]?.content;
  if (!goal?.submission.arena || eventsOf(story, 'goal.closed').length > 0) return null;
  const gate = gatesIn(story).findLast(({ request }) => request.kind === 'select');
  const status = gate && (decisionOn(story, gate.id)?.status ?? 'open');
  if (status && status !== 'open' && status !== 'revised') return null;
  const hidden =
    gate?.asks.some(({ blind }) => blind) ||
    (status !== 'open' && (await mayBeBlind(db, row, goal)));
  return hidden ? standInsOf(story) : null;
}

/** Whoever watched the arena would know the authors by the time that its gate opened. */
async function mayBeBlind(db: Transaction, row: GoalRow, goal: Goal): Promise<boolean> {
  return (await readPolicies(db))
    .filter(({ policy }) => governs(policy, row.project))
    .flatMap(({ policy }) => policy.rules.filter(({ blind }) => blind))
    .some(
      ({ when }) =>
        when === undefined ||
        /\b(?:arena|spent)\b/.test(when) ||
        evaluateCondition(when, factsBeforeSelection(row, goal)) === true,
    );
}

/** The gate as people may see it now. Its digest is still that of the request with the names. */
export async function asShown(db: Transaction, { goalId }: GateRow, gate: Gate): Promise<Gate> {
  if (gate.request.kind !== 'select' || !goalId) return gate;
  const story = await readStory(db, goalId, [
    'goal.submitted',
    'goal.frozen',
    'barrier.opened',
    'proposal.published',
    'gate.opened',
    'gate.decided',
    'goal.closed',
  ]);
  return withStandIns(Gate, gate, await standInsFor(db, await findGoal(db, goalId), story));
}

/** One round, or the latest. */
export async function arenaAsShown(
  db: Transaction,
  story: Story,
  standIns: StandIns | null,
  round?: number,
): Promise<ArenaView | null> {
  const arena = await showArena(db, story, { round });
  return arena && { ...withStandIns(ArenaView, arena, standIns), authorsHidden: standIns !== null };
}
