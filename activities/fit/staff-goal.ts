import type { Goal } from '@countersign/workflows/protocol/goal';
import { filledIn, needsShortlist } from '@countersign/workflows/rules/fit/shortlist';
import { chooseStaff } from '../definitions/roster';
import type { Dependencies } from '../service/dependencies';
import { learnFromReceipts } from './learn';
import { obstaclesOf, type Unstaffed } from './obstacles';

/** The Goal with its roster, and the shortlist that explains it. Every Receipt so far counts. */
export async function staffGoal(dependencies: Dependencies, goal: Unstaffed): Promise<Goal> {
  const { db } = dependencies;
  const { submission } = goal;
  if (needsShortlist(submission)) await learnFromReceipts(db);
  const { roster, shortlist } = await chooseStaff(db, submission, {
    goalId: goal.id,
    obstaclesOf: (entry) => obstaclesOf(dependencies, goal, entry),
  });
  const reviewer = submission.reviewer ? (roster.at(-1)?.agent.name ?? null) : null;
  if (!shortlist) return { ...goal, roster, reviewer };
  const { arena } = filledIn(submission, shortlist);
  return {
    ...goal,
    submission: arena ? { ...submission, arena } : submission,
    roster,
    reviewer,
    shortlist,
  };
}
