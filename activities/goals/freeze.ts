import type { Database } from '@countersign/prisma/client';
import { durationMs } from '@countersign/workflows/protocol/duration';
import type { Goal, RosterEntry } from '@countersign/workflows/protocol/goal';
import { contractFor, writersOf } from '@countersign/workflows/rules/contract';
import type { Terms } from '@countersign/workflows/rules/delivery';
import { eventsOf, submittedIn } from '@countersign/workflows/rules/story';
import { budgetOf } from '../budgets/spend';
import type { Unstaffed } from '../fit/obstacles';
import { staffGoal } from '../fit/staff-goal';
import { needsSubmitGate } from '../gates/open-gate';
import { readStory, record } from '../ledger/chain';
import { currentCatalog } from '../packs/catalog';
import type { Dependencies } from '../service/dependencies';
import { enterStage, findGoal, withGoal } from './lock-goal';
import { preflight } from './preflight';
import { requireRunning } from './stop-goal';

/** Fixes the Goal, its base, its roster and the catalog by digest, and signs its Contract, unless an arena will. */
export async function freeze(
  dependencies: Dependencies,
  goalId: string,
  given?: RosterEntry[],
): Promise<Terms> {
  const { db, workspaces } = dependencies;
  const story = await readStory(db, goalId, ['goal.submitted', 'goal.frozen']);
  const frozen = eventsOf(story, 'goal.frozen')[0];
  if (frozen) return termsOf(db, frozen.content);

  const row = await findGoal(db, goalId);
  requireRunning(row);
  const { by: requester, submission, origin, explains } = submittedIn(story).content;
  const unstaffed: Unstaffed = {
    version: 1,
    id: goalId,
    requester,
    submittedAt: row.submittedAt.toISOString(),
    deadlineAt: row.deadlineAt?.toISOString() ?? null,
    submission,
    ...(origin && { origin }),
    ...(explains && { explains }),
    budget: budgetOf(row),
    catalog: (await currentCatalog(db, submission.project)).digest,
    base: await workspaces.freeze(goalId, { ...submission.workspace, dirty: submission.dirty }),
  };
  let goal: Goal;
  try {
    goal = given
      ? { ...unstaffed, roster: given, reviewer: null }
      : await staffGoal(dependencies, unstaffed);
    await preflight(dependencies, goal);
    await withGoal(db, goalId, async (tx, current) => {
      requireRunning(current);
      const digest = await record(tx, goalId, 0, { type: 'goal.frozen', content: goal });
      if (submission.arena) return enterStage(tx, goalId, 'propose');
      await record(tx, goalId, 0, { type: 'contract.signed', content: contractFor(goal, digest) });
      await enterStage(tx, goalId, 'execute');
    });
  } catch (error) {
    await workspaces.release(goalId, unstaffed.base);
    throw error;
  }
  return termsOf(db, goal);
}

async function termsOf(db: Database, goal: Goal): Promise<Terms> {
  const { id, reviewer, submission } = goal;
  const { arena, team } = submission;
  return {
    agents: writersOf(goal),
    members: team?.map(({ role, agent, fallback, dependsOn }) => ({
      role,
      agents: [agent, ...fallback],
      dependsOn,
    })),
    arena: arena ? { waitMs: durationMs(arena.wait), trial: arena.trial } : null,
    reviewer,
    repairs: submission.repairs,
    mayCommit: submission.capabilities.length > 0,
    ...(goal.explains && { unattended: true }),
    submitGate: await needsSubmitGate(db, id),
  };
}
