import type { GoalRow, Transaction } from '@countersign/prisma/client';
import { Ending, GoalStatus } from '@countersign/workflows/protocol/goal';
import type { GateView } from '@countersign/workflows/protocol/views';
import { reviewOf } from '@countersign/workflows/rules/dissent';
import { describeDenial } from '@countersign/workflows/rules/gate-rules';
import { ASKED_ANYWAY, STRANDED, warningsOf } from '@countersign/workflows/rules/gate-wording';
import {
  artifactIn,
  decisionOn,
  effectsIn,
  eventsOf,
  evidenceAbout,
  frozenIn,
  workAfter,
} from '@countersign/workflows/rules/story';
import { withUsd } from '@countersign/workflows/rules/wording';
import { budgetOf, readSpend } from '../budgets/spend';
import { readStory } from '../ledger/chain';
import { arenaAsShown, asShown, standInsFor } from '../selection/hidden-authors';
import type { Standing } from './standing';

type Context = Pick<
  GateView,
  | 'brief'
  | 'constraints'
  | 'prefer'
  | 'hosts'
  | 'base'
  | 'origin'
  | 'starts'
  | 'warnings'
  | 'supersededBy'
  | 'artifact'
  | 'evidence'
  | 'budget'
  | 'spent'
  | 'arena'
  | 'shortlist'
  | 'review'
  | 'dissent'
  | 'effects'
  | 'goalStatus'
  | 'receipt'
>;

/** What a gate shows of its Goal, which is nothing if it has none. */
export async function contextOf(
  db: Transaction,
  { row, gate }: Standing,
  goal: GoalRow | null,
): Promise<Context> {
  const { request, verdict, asks } = await asShown(db, row, gate);
  const warnings = row.status === 'open' && row.stranded ? [STRANDED] : [];
  if (verdict?.effect === 'ask' && verdict.note) warnings.push(verdict.note);
  if (verdict?.effect === 'allow' && asks.length > 0) warnings.push(ASKED_ANYWAY);
  if (!goal) {
    if (row.status === 'open' && verdict?.effect === 'deny') {
      warnings.push(
        `This is the way out of policies that nobody may change. ${describeDenial(verdict)}`,
      );
    }
    const lists = { constraints: [], prefer: [], hosts: [], evidence: [], effects: [] };
    const absent = { base: null, artifact: null, budget: null, spent: null, receipt: null };
    const { supersededBy } = row;
    return {
      ...lists,
      ...absent,
      brief: '',
      arena: null,
      shortlist: null,
      review: null,
      dissent: [],
      starts: null,
      goalStatus: null,
      warnings,
      supersededBy,
    };
  }

  const story = await readStory(db, goal.id);
  const { submission, base, origin, roster, shortlist = null } = frozenIn(story).content;
  const workSoFar = 'turn' in request ? workAfter(story, request.turn) : null;
  const artifact = 'plan' in request ? request.plan.artifact : workSoFar;
  const planGate = request.kind === 'unknown' ? request.gate : row.id;
  const agents = roster.map(({ agent }) => agent.name);
  const checks = submission.done.checks.map(({ run }) => run);
  const commands = [submission.workspace?.setup || [], checks].flat();
  const spent = await readSpend(db, goal);
  const newer = eventsOf(story, 'gate.opened').find(({ content }) => content.supersedes === row.id);
  const standIns = request.kind === 'select' ? await standInsFor(db, goal, story) : null;
  const hasEnded = goal.status === 'closed' || goal.run > row.run;
  const where = { goalId: goal.id, run: row.run };
  const receipt = hasEnded ? await db.receipt.findFirst({ where, omit: { envelope: true } }) : null;
  return {
    brief: submission.brief,
    constraints: submission.constraints,
    prefer: submission.done.prefer,
    hosts: submission.workspace?.network ?? [],
    base,
    origin,
    starts: request.kind === 'submit' ? { agents, commands } : null,
    warnings: [...warnings, ...warningsOf(request, story, spent)],
    supersededBy: newer?.content.id ?? null,
    artifact: artifactIn(story, artifact),
    evidence: evidenceAbout(story, artifact),
    budget: withUsd(budgetOf(goal)),
    spent: withUsd(spent),
    arena:
      request.kind === 'select' ? await arenaAsShown(db, story, standIns, request.round) : null,
    shortlist: request.kind === 'select' && !standIns ? shortlist : null,
    review: reviewOf(story, artifact),
    dissent: (request.kind === 'adopt' ? request : decisionOn(story, row.id))?.dissent ?? [],
    effects: effectsIn(story).filter((effect) => effect.gate === planGate),
    goalStatus: GoalStatus.parse(goal.status),
    receipt: receipt && { number: receipt.number, ...Ending.parse(receipt) },
  };
}
