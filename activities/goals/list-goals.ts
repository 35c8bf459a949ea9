import type { GoalRow, Prisma } from '@countersign/prisma/client';
import type { Spend } from '@countersign/workflows/protocol/budget';
import { GoalStatus, Outcome, Stage } from '@countersign/workflows/protocol/goal';
import type { Person } from '@countersign/workflows/protocol/primitives';
import type { GoalFilter, GoalSummary } from '@countersign/workflows/protocol/views';
import { projectsWith } from '@countersign/workflows/rules/rights';
import { withUsd } from '@countersign/workflows/rules/wording';
import { readSpends } from '../budgets/spend';
import { pausedView } from '../pause/list-pauses';
import { readPauses } from '../pause/paused';
import { type Caller, personOf } from '../people/actor';
import { goalUrl } from '../service/links';

/** Newest first. */
export function listGoals(
  caller: Caller,
  { status, outcome, project, agent, requester, search, offset, limit }: GoalFilter,
): Promise<GoalSummary[]> {
  return findGoalSummaries(caller, {
    where: {
      status,
      outcome,
      project,
      turns: agent ? { some: { agent } } : undefined,
      requester: requester ? { email: requester.toLowerCase() } : undefined,
      AND: goalsMatching(projectsWith(caller.actor, 'read'), search),
    },
    skip: offset,
    take: limit,
  });
}

/** Newest first. The caller has checked the right to read whatever `query` can find. */
export async function findGoalSummaries(
  { db, actor, publicUrl }: Caller,
  query: Pick<Prisma.GoalFindManyArgs, 'where' | 'skip' | 'take'>,
): Promise<GoalSummary[]> {
  const rows = await db.goal.findMany({
    ...query,
    include: { requester: true },
    orderBy: [{ submittedAt: 'desc' }, { id: 'asc' }],
  });
  const spends = await readSpends(db, rows);
  const pauses = await readPauses(db);
  const summaries: GoalSummary[] = [];
  for (const row of rows) {
    const spent = spends.get(row.id);
    if (!spent) continue;
    const paused = await pausedView({ db, actor, publicUrl }, row, pauses);
    summaries.push({ ...summaryOf(row, personOf(row.requester), spent, publicUrl), paused });
  }
  return summaries;
}

export function goalsMatching(projects: string[] | undefined, search = ''): Prisma.GoalWhereInput {
  // Prisma passes LIKE's wildcards through, and a search means them literally.
  const contains = search.trim().replace(/[\\%_]/g, '\\$&');
  return {
    project: projects && { in: projects },
    ...(contains && { OR: [{ title: { contains, mode: 'insensitive' } }, { id: { contains } }] }),
  };
}

export function summaryOf(
  row: GoalRow,
  requester: Person,
  spent: Spend,
  publicUrl: string,
): Omit<GoalSummary, 'paused'> {
  return {
    id: row.id,
    project: row.project,
    title: row.title,
    url: goalUrl(publicUrl, row.id),
    status: GoalStatus.parse(row.status),
    stage: Stage.parse(row.stage),
    outcome: Outcome.nullable().parse(row.outcome),
    reason: row.reason,
    reverted: row.reverted,
    requester,
    submittedAt: row.submittedAt.toISOString(),
    closedAt: row.closedAt?.toISOString() ?? null,
    spent: withUsd(spent),
  };
}
