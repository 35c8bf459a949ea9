import type { Prisma, Transaction } from '@countersign/prisma/client';
import type { Amounts } from '@countersign/workflows/protocol/budget';
import type {
  DailySpend,
  QueueView,
  WiderBudgetView,
} from '@countersign/workflows/protocol/wider-budget';
import { dateIn, type Period, periodAround } from '@countersign/workflows/rules/budget-period';
import { EVERY_PROJECT, projectsWith, whyNot } from '@countersign/workflows/rules/rights';
import { type Caller, inSnapshot } from '../people/actor';
import { readSettings } from '../settings/read-settings';
import { readLine } from '../turns/queue';
import { amountsOf } from './spending';
import { readBudgets, type Standing, standingsOf } from './wider-budgets';

type Quarter = Amounts & { at: Date };

const hourMs = 3_600_000;

/** A budget shows what its whole scope has spent, so it is for those who can read all of that. */
export function listBudgets(caller: Caller): Promise<WiderBudgetView[]> {
  return inSnapshot(caller, async ({ db, actor }) => {
    const now = new Date();
    const readable = (await readBudgets(db)).filter(
      ({ scope }) => whyNot(actor, 'read', scope.project) === null,
    );
    const views: WiderBudgetView[] = [];
    for (const standing of await standingsOf(db, readable, now)) {
      const { definition, scope, limit, spent, reserved, period, timezone } = standing;
      views.push({
        definition,
        limit,
        spent,
        reserved,
        startedAt: period.start.toISOString(),
        renewsAt: period.end.toISOString(),
        timezone,
        burn: await burnOf(db, standing, now),
        canEdit: whyNot(actor, 'administer', scope.project) === null,
      });
    }
    return views;
  });
}

/** What the caller's projects spent on each of the last so many days, the oldest first. */
export async function showDailySpend({ db, actor }: Caller, count: number): Promise<DailySpend> {
  const { timezone } = await readSettings(db);
  const days: Period[] = [];
  for (let at = new Date(); days.length < count; ) {
    const day = periodAround(at, 'day', timezone);
    days.unshift(day);
    at = new Date(day.start.getTime() - 1);
  }
  const projects = projectsWith(actor, 'read');
  const quarters = await readQuarters(db, {
    project: projects && { in: projects },
    quarter: { gte: days[0]?.start },
  });
  return {
    timezone,
    days: days.map((day) => ({ date: dateIn(timezone, day.start), ...sumIn(day, quarters) })),
  };
}

export async function showQueue({ db, actor }: Caller): Promise<QueueView> {
  const { concurrency: limits } = await readSettings(db);
  const turns = (await readLine(db, limits))
    .filter(({ project }) => whyNot(actor, 'read', project) === null)
    .sort((a, b) => Number(b.active) - Number(a.active))
    .map(({ goalId, title, project, number, agent, queuedAt, waiting }) => ({
      goal: goalId,
      title,
      project,
      number,
      agent,
      queuedAt: queuedAt.toISOString(),
      waiting,
    }));
  return { limits, turns };
}

async function burnOf(
  db: Transaction,
  { definition, scope, period, timezone }: Standing,
  now: Date,
): Promise<WiderBudgetView['burn']> {
  const quarters = await readQuarters(db, {
    project: scope.project === EVERY_PROJECT ? undefined : scope.project,
    agent: scope.agent || undefined,
    goal: { playbook: scope.playbook, watch: scope.watch },
    quarter: { gte: period.start, lt: period.end },
  });
  const after = (at: Date): Date =>
    definition.period === 'day'
      ? new Date(at.getTime() + hourMs)
      : periodAround(at, 'day', timezone).end;
  const burn: WiderBudgetView['burn'] = [];
  for (let end = period.start; end < now; end = after(end)) {
    burn.push({ at: end.toISOString(), ...sumIn({ ...period, end }, quarters) });
  }
  return [...burn, { at: now.toISOString(), ...sumIn(period, quarters) }];
}

async function readQuarters(db: Transaction, where: Prisma.SpendingWhereInput): Promise<Quarter[]> {
  const groups = await db.spending.groupBy({
    by: ['quarter'],
    where,
    _sum: { microUsd: true, tokens: true, timeMs: true, turns: true, calls: true },
  });
  return groups.map(({ quarter, _sum }) => ({ at: quarter, ...amountsOf(_sum) }));
}

function sumIn({ start, end }: Period, quarters: Quarter[]): Amounts {
  const inside = quarters.filter(({ at }) => at >= start && at < end);
  const sum = (field: keyof Amounts): number => inside.reduce((all, each) => all + each[field], 0);
  return {
    microUsd: sum('microUsd'),
    tokens: sum('tokens'),
    timeMs: sum('timeMs'),
    turns: sum('turns'),
    calls: sum('calls'),
  };
}
