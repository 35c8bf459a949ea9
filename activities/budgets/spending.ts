import type { GoalRow, Transaction } from '@countersign/prisma/client';
import type { Amounts } from '@countersign/workflows/protocol/budget';
import type { Cap } from '@countersign/workflows/rules/budget-caps';
import { type Period, quarterOf } from '@countersign/workflows/rules/budget-period';
import type { Scope } from '@countersign/workflows/rules/budget-scope';
import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import { LEASE_MS } from '../turns/lease-time';

/** Who is spending. The agent is empty for checks. */
export interface Spender {
  goal: GoalRow;
  agent: string;
}

export type Totals = Pick<Cap, 'spent' | 'reserved'>;

type Sums = Record<keyof Amounts | 'reservedMicroUsd' | 'reservedTokens', bigint | null>;

/** Counts it in every scope, whether or not any has a budget yet. Hold the Goal's lock. */
export async function addSpending(
  tx: Transaction,
  { goal, agent }: Spender,
  at: Date,
  { microUsd = 0, tokens = 0, timeMs = 0, turns = 0, calls = 0 }: Partial<Amounts>,
): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "Spending" AS s ("goalId", agent, quarter, project, "microUsd", tokens, "timeMs", turns, calls)
    VALUES (${goal.id}, ${agent}, ${quarterOf(at)}, ${goal.project}, ${microUsd}, ${tokens}, ${timeMs}, ${turns}, ${calls})
    ON CONFLICT ("goalId", agent, quarter) DO UPDATE SET
      "microUsd" = s."microUsd" + excluded."microUsd", tokens = s.tokens + excluded.tokens,
      "timeMs" = s."timeMs" + excluded."timeMs", turns = s.turns + excluded.turns,
      calls = s.calls + excluded.calls`;
}

// Each total is one statement, and so of one moment: a call that settles meanwhile is counted
// either as reserved or as spent, and never as neither.

/**
 * A silent worker's calls count as spent before anyone settles them. The calls that would wait for
 * them instead may hold every slot in which their turns could be taken over.
 */
export async function totalsOfScope(
  db: Transaction,
  { project, agent, playbook = '', watch = '' }: Scope,
  { start, end }: Period,
): Promise<Totals> {
  const everyProject = project === EVERY_PROJECT;
  const silentSince = new Date(Date.now() - LEASE_MS);
  const [sums] = await db.$queryRaw<Sums[]>`
    SELECT sum("microUsd") FILTER (WHERE spent)::bigint AS "microUsd",
      sum(tokens) FILTER (WHERE spent)::bigint AS tokens,
      sum("timeMs")::bigint AS "timeMs", sum(turns)::bigint AS turns, sum(calls)::bigint AS calls,
      sum("microUsd") FILTER (WHERE NOT spent)::bigint AS "reservedMicroUsd",
      sum(tokens) FILTER (WHERE NOT spent)::bigint AS "reservedTokens"
    FROM (
      SELECT "goalId", project, agent, quarter AS at, "microUsd", tokens, "timeMs", turns, calls, true AS spent
      FROM "Spending"
      UNION ALL
      SELECT g.id, g.project, r.agent, r."createdAt", r."reservedMicroUsd", r."reservedTokens", 0, 0, 0,
        (t."heartbeatAt" < ${silentSince}) IS TRUE
      FROM "Reservation" r
      JOIN "Goal" g ON g.id = r."goalId"
      LEFT JOIN "Turn" t ON t."goalId" = r."goalId" AND t.number = r.turn
      WHERE r.status = 'open'
    ) charges
    WHERE at >= ${start} AND at < ${end}
      AND (${everyProject} OR project = ${project}) AND (${agent} = '' OR agent = ${agent})
      AND (${playbook} = '' OR "goalId" IN (SELECT id FROM "Goal" WHERE playbook = ${playbook}))
      AND (${watch} = '' OR "goalId" IN (SELECT id FROM "Goal" WHERE watch = ${watch}))`;
  return totalsOf(sums);
}

export async function totalsOfMember(db: Transaction, { goal, agent }: Spender): Promise<Totals> {
  const [sums] = await db.$queryRaw<Sums[]>`
    SELECT * FROM (
      SELECT sum("microUsd")::bigint AS "microUsd", sum(tokens)::bigint AS tokens,
        sum("timeMs")::bigint AS "timeMs", sum(turns)::bigint AS turns, sum(calls)::bigint AS calls
      FROM "Spending" WHERE "goalId" = ${goal.id} AND agent = ${agent}
    ) spent, (
      SELECT sum("reservedMicroUsd")::bigint AS "reservedMicroUsd",
        sum("reservedTokens")::bigint AS "reservedTokens"
      FROM "Reservation" WHERE "goalId" = ${goal.id} AND agent = ${agent} AND status = 'open'
    ) reserved`;
  return totalsOf(sums);
}

export function amountsOf(sums: Partial<Record<keyof Amounts, bigint | number | null>>): Amounts {
  return {
    microUsd: Number(sums.microUsd ?? 0),
    tokens: Number(sums.tokens ?? 0),
    timeMs: Number(sums.timeMs ?? 0),
    turns: Number(sums.turns ?? 0),
    calls: Number(sums.calls ?? 0),
  };
}

function totalsOf(sums: Partial<Sums> = {}): Totals {
  return {
    spent: amountsOf(sums),
    reserved: {
      microUsd: Number(sums.reservedMicroUsd ?? 0),
      tokens: Number(sums.reservedTokens ?? 0),
    },
  };
}
