import type { Database, Transaction } from '@countersign/prisma/client';
import { Agent } from '@countersign/workflows/protocol/definitions';
import type { Rebuilt } from '@countersign/workflows/protocol/fit-views';
import { Envelope, type Receipt, Statement } from '@countersign/workflows/protocol/receipt';
import type { ReputationEvent } from '@countersign/workflows/protocol/reputation';
import { reputationFrom } from '@countersign/workflows/rules/fit/reputation';
import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import { readTurnCosts } from '../budgets/spend';
import { versionOfAgent } from '../certification/agent-version';
import { REAL_WORK } from '../goals/real-work';
import { getObjects } from '../ledger/blobs';
import { parseJson } from '../ledger/verify-receipt';
import { type Caller, requireRight } from '../people/actor';

const receiptsAtOnce = 50;
/** A longer backlog, as after an upgrade, shows once the worker has got through it. */
const mostReadAhead = 200;

export interface StoredEvent extends ReputationEvent {
  agentVersion: string;
}

/** Goals with a Receipt that has not been learned from, and the events that will replace their stored ones. */
export interface Unlearned {
  goals: string[];
  events: StoredEvent[];
}

/**
 * Turns the Receipts that have not been read yet into ReputationEvents. They are numbered in the
 * order of their commits, so one mark says how far that has got, and those of an earlier release
 * are read like any other. It is kept out of the signing, which nothing here may hold up.
 */
export async function learnFromReceipts(db: Database): Promise<void> {
  while ((await unread(db, 1)).length > 0) await db.$transaction(learnSome);
}

/** Each Goal's events are replaced as it is read again, so a Goal frozen meanwhile waits for the rest. */
export async function rebuildReputation({ db, actor }: Caller): Promise<Rebuilt> {
  requireRight(actor, 'administer', EVERY_PROJECT);
  await db.$transaction(async (tx) => {
    await lock(tx);
    await tx.reputationEvent.deleteMany();
    await tx.reputationMark.deleteMany();
  });
  await learnFromReceipts(db);
  return { receipts: await markOf(db), events: await db.reputationEvent.count() };
}

/** Lets a query be up to date and still write nothing. */
export async function readUnlearned(db: Transaction): Promise<Unlearned> {
  const goals = [...new Set((await unread(db, mostReadAhead)).map(({ goalId }) => goalId))];
  const events: StoredEvent[] = [];
  for (const goalId of goals) events.push(...(await eventsOfGoal(db, goalId)));
  return { goals, events };
}

async function learnSome(tx: Transaction): Promise<void> {
  await lock(tx);
  const rows = await unread(tx, receiptsAtOnce);
  const receipt = rows.at(-1)?.number;
  if (receipt === undefined) return;
  for (const goal of new Set(rows.map(({ goalId }) => goalId))) {
    await tx.reputationEvent.deleteMany({ where: { goal } });
    await tx.reputationEvent.createMany({ data: await eventsOfGoal(tx, goal) });
  }
  await tx.reputationMark.upsert({ where: { id: 1 }, create: { receipt }, update: { receipt } });
}

async function eventsOfGoal(tx: Transaction, goalId: string): Promise<StoredEvent[]> {
  const where = { goalId, goal: REAL_WORK };
  const rows = await tx.receipt.findMany({ where, orderBy: { number: 'asc' } });
  const [first, ...followUps] = rows.map(({ envelope }) => receiptIn(envelope));
  if (!first) return [];
  // The first release's Receipts hold only the total.
  const costs = first.costs ?? (await readTurnCosts(tx, goalId));
  const events = reputationFrom([
    { ...first, costs },
    ...followUps.filter((each) => each !== null),
  ]);
  const versions = await versionsIn(tx, first);
  return events.map((event) => ({ ...event, agentVersion: versions.get(event.agent) ?? '' }));
}

/** `null` for one that cannot be read. That is for `audit verify` to report, and must not stop Goals. */
function receiptIn(envelopeText: string): Receipt | null {
  const payload = Envelope.safeParse(parseJson(envelopeText)).data?.payload ?? '';
  return (
    Statement.safeParse(parseJson(Buffer.from(payload, 'base64').toString())).data?.predicate ??
    null
  );
}

async function versionsIn(tx: Transaction, { agents }: Receipt): Promise<Map<string, string>> {
  const defined = await getObjects(tx, agents, ({ digest }) => digest, Agent).catch(() => []);
  return new Map(defined.map(([{ name }, agent]) => [name, versionOfAgent(agent)]));
}

async function unread(
  db: Transaction,
  take: number,
): Promise<{ number: number; goalId: string }[]> {
  return db.receipt.findMany({
    where: { number: { gt: await markOf(db) } },
    select: { number: true, goalId: true },
    orderBy: { number: 'asc' },
    take,
  });
}

async function markOf(db: Transaction): Promise<number> {
  return (await db.reputationMark.findFirst())?.receipt ?? 0;
}

async function lock(tx: Transaction): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('countersign.reputation'))`;
}
