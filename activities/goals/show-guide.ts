import type { Prisma, Transaction } from '@countersign/prisma/client';
import { Agent } from '@countersign/workflows/protocol/definitions';
import { exampleKeys, type Guide } from '@countersign/workflows/protocol/guide';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import { getObjects } from '../ledger/blobs';
import { type Reader, requireRight } from '../people/actor';
import { REAL_WORK } from './real-work';

const own: Prisma.GoalWhereInput = {
  ...REAL_WORK,
  OR: [{ key: null }, { key: { notIn: Object.values(exampleKeys) } }],
};

/** It is read from what has happened, so a step that was taken with the CLI counts too. */
export async function showGuide({ db, actor }: Reader): Promise<Guide> {
  requireRight(actor, 'administer', EVERY_PROJECT);
  const outcome = { in: ['adopted', 'partial', 'rejected', 'unchanged'] };
  const rows = await db.definition.findMany({ where: { kind: 'agent' }, orderBy: { name: 'asc' } });
  const agents = await getObjects(db, rows, ({ digest }) => digest, Agent);
  const agent = agents.find(([, { example }]) => !example)?.[1];
  const example = await latest(db, { project: DEFAULT_PROJECT, key: exampleKeys.goal });
  return {
    done: (await db.goal.findFirst({ where: { ...own, outcome }, select: { id: true } })) !== null,
    example,
    agent: agent ? { name: agent.name, project: agent.project } : null,
    goal: await latest(db, own),
  };
}

async function latest(db: Transaction, where: Prisma.GoalWhereInput): Promise<Guide['goal']> {
  const row = await db.goal.findFirst({
    where,
    orderBy: { submittedAt: 'desc' },
    select: { id: true, outcome: true, gates: { where: { status: 'open' }, select: { id: true } } },
  });
  return row && { id: row.id, gate: row.gates[0]?.id ?? null, ended: row.outcome !== null };
}
