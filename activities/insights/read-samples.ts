import type { GoalRow, Transaction } from '@countersign/prisma/client';
import { Decision, GateKind } from '@countersign/workflows/protocol/gate';
import { Outcome } from '@countersign/workflows/protocol/goal';
import { GoalEvent } from '@countersign/workflows/protocol/ledger';
import { type Observed, startOfWindow } from '@countersign/workflows/rules/insights/figures';
import { reworkEvents, reworkIn } from '@countersign/workflows/rules/insights/rework';
import type { ClosedGate, ClosedGoal } from '@countersign/workflows/rules/insights/samples';
import { z } from 'zod';
import { readSpends } from '../budgets/spend';
import { REAL_WORK } from '../goals/real-work';
import { getObjects } from '../ledger/blobs';

const mostSamples = 10_000;
const pageSize = 250;

/** `projects` is `undefined` for all of them. */
export async function readSamples(
  db: Transaction,
  { projects, days, timezone }: { projects: string[] | undefined; days: number; timezone?: string },
): Promise<Observed> {
  const nowMs = Date.now();
  const project = projects && { in: projects };
  const closedAt = { gte: new Date(startOfWindow(nowMs, days, timezone)), lte: new Date(nowMs) };
  const latest = { orderBy: { closedAt: 'desc' }, take: mostSamples + 1 } as const;
  const goals = await db.goal.findMany({
    where: { project, closedAt, ...REAL_WORK },
    ...latest,
  });
  const ofWork = { project, OR: [{ goalId: null }, { goal: REAL_WORK }] };
  const gates = await db.gate.findMany({
    where: { ...ofWork, closedAt, status: { notIn: ['cancelled', 'superseded'] } },
    select: { kind: true, openedAt: true, closedAt: true, decision: true },
    ...latest,
  });
  const open = await db.gate.aggregate({
    where: { ...ofWork, status: 'open' },
    _count: true,
    _min: { openedAt: true },
  });
  return {
    nowMs,
    days,
    timezone,
    goals: await inPages(goals, (page) => sampleGoals(db, page)),
    gates: await inPages(gates, (page) => sampleGates(db, page)),
    capped: Math.max(goals.length, gates.length) > mostSamples,
    open: { gates: open._count, oldestAtMs: open._min.openedAt?.getTime() ?? null },
  };
}

async function inPages<Row, Sample>(
  rows: Row[],
  sample: (page: Row[]) => Promise<Sample[]>,
): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (let start = 0; start < Math.min(rows.length, mostSamples); start += pageSize) {
    samples.push(...(await sample(rows.slice(start, start + pageSize))));
  }
  return samples;
}

async function sampleGoals(db: Transaction, goals: GoalRow[]): Promise<ClosedGoal[]> {
  const rows = await db.ledgerEntry.findMany({
    where: {
      chain: { in: goals.map(({ id }) => id) },
      type: { in: ['goal.submitted', ...reworkEvents] },
    },
    select: { chain: true, type: true, content: true },
    orderBy: { sequence: 'asc' },
  });
  const stories = new Map<string, GoalEvent[]>(goals.map(({ id }) => [id, []]));
  for (const [{ chain, type }, content] of await getObjects(
    db,
    rows,
    (row) => row.content,
    z.unknown(),
  )) {
    stories.get(chain)?.push(GoalEvent.parse({ type, content }));
  }
  const spends = await readSpends(db, goals);
  return goals.map(({ id, project, closedAt, outcome, unmetered }) => {
    const story = stories.get(id) ?? [];
    const submission = story.find((event) => event.type === 'goal.submitted')?.content.submission;
    return {
      closedAtMs: closedAt?.getTime() ?? 0,
      outcome: Outcome.parse(outcome),
      domain: `${project}/${submission?.domain}`,
      arena: submission?.arena !== undefined,
      microUsd: unmetered ? null : (spends.get(id)?.microUsd ?? 0),
      rework: reworkIn(story),
    };
  });
}

async function sampleGates(
  db: Transaction,
  gates: { kind: string; openedAt: Date; closedAt: Date | null; decision: string | null }[],
): Promise<ClosedGate[]> {
  const closed = gates.flatMap(({ decision, closedAt, ...gate }) =>
    decision && closedAt ? [{ ...gate, decision, closedAt }] : [],
  );
  const decided = await getObjects(db, closed, ({ decision }) => decision, Decision);
  return decided.map(([{ kind, openedAt, closedAt }, decision]) => ({
    kind: GateKind.parse(kind),
    waitMs: Math.max(closedAt.getTime() - openedAt.getTime(), 0),
    by: closerOf(decision),
  }));
}

function closerOf({ status, votes, override }: Decision): ClosedGate['by'] {
  if (status === 'expired') return 'expiry';
  return votes.length > 0 || override ? 'people' : 'rule';
}
