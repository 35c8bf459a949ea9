import type { Transaction } from '@countersign/prisma/client';
import { MICRO_USD_PER_USD } from '@countersign/workflows/protocol/budget';
import type { RosterEntry, Submission } from '@countersign/workflows/protocol/goal';
import { limitsOf, sharesOf } from '@countersign/workflows/rules/budget-caps';
import { covers } from '@countersign/workflows/rules/budget-scope';
import type { Candidate, Role, Situation } from '@countersign/workflows/rules/fit/field';
import { readBudgets, type Standing, standingsOf, titleOf } from '../budgets/wider-budgets';
import { versionOfAgent } from '../certification/agent-version';
import { certificateOf } from '../certification/certificates';
import { digestOfBytes } from '../ledger/digest';
import { readPauses } from '../pause/paused';
import { readSettings } from '../settings/read-settings';
import { readTallies } from './read-tallies';

/** What only the freeze knows. Without it, the shortlist is a forecast. */
export interface Occasion {
  /** It breaks ties, so that Goals submitted together try different newcomers. */
  goalId: string;
  obstaclesOf(entry: RosterEntry): Promise<Candidate['obstacles']>;
}

export async function readSituation(
  db: Transaction,
  submission: Submission,
  entries: RosterEntry[],
  occasion?: Occasion,
): Promise<Situation> {
  const { project, budget } = submission;
  const pauses = await readPauses(db);
  const budgets = (await readBudgets(db)).filter(({ scope }) =>
    covers({ ...scope, agent: '' }, { project, agent: '' }),
  );
  const standings = await standingsOf(db, budgets, new Date());
  const share = limitsOf(budget.perAgent ?? {}).microUsd ?? Number.POSITIVE_INFINITY;
  const lot = ({ agent }: RosterEntry): string =>
    occasion ? digestOfBytes(`${occasion.goalId}/${agent.name}`) : agent.name;

  const candidates: Candidate[] = [];
  for (const entry of entries.toSorted((a, b) => (lot(a) < lot(b) ? -1 : 1))) {
    const { agent } = entry;
    const work = { project, agent: agent.name };
    const over = standings.filter(({ scope }) => covers(scope, work));
    // A wider pause holds every agent alike.
    const isPaused = pauses.some((pause) => pause.agent !== '' && covers(pause, work));
    const held = isPaused ? 'It is paused.' : whySpent(over);
    const certificate = await certificateOf(db, agent);
    const met =
      held || certificate.status !== 'certified' ? undefined : await occasion?.obstaclesOf(entry);
    candidates.push({
      agent,
      agentVersion: versionOfAgent(agent),
      certificate,
      obstacles: held ? inEveryRole(held) : (met ?? {}),
      leftMicroUsd: Math.min(share, ...over.map(leftOf)),
    });
  }
  const all = await readTallies(
    db,
    project,
    entries.map(({ agent }) => agent),
  );
  const as = (role: Role): Situation['tallies'][Role] => all.filter((tally) => tally.role === role);
  return {
    submission,
    candidates,
    tallies: { writer: as('writer'), proposer: as('proposer'), reviewer: as('reviewer') },
    worthMicroUsd: Math.round((await readSettings(db)).solvedGoalUsd * MICRO_USD_PER_USD),
    budgetMicroUsd: Math.round(budget.usd * MICRO_USD_PER_USD),
  };
}

export function inEveryRole(reason: string): Candidate['obstacles'] {
  return { writer: reason, proposer: reason, reviewer: reason };
}

function whySpent(standings: Standing[]): string | null {
  const spent = standings.find(
    (each) => each.scope.agent !== '' && sharesOf(each).some(({ share }) => share >= 1),
  );
  return spent ? `${titleOf(spent)} is spent.` : null;
}

/** A budget over all agents is left out, since not everyone who reads the Goal may see what it has left. */
function leftOf({ scope, limit, spent }: Standing): number {
  if (scope.agent === '' || limit.microUsd === null) return Number.POSITIVE_INFINITY;
  return Math.max(0, limit.microUsd - spent.microUsd);
}
