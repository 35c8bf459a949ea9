import type { DeliveryRow, Transaction } from '@countersign/prisma/client';
import { type Carried, StoredNotice } from '@countersign/workflows/protocol/notice';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { usdOf } from '@countersign/workflows/rules/wording';
import { readSpend } from '../../budgets/spend';
import { describeGate, whoCanDecide } from '../../gates/deciders';
import { gateUrl, goalUrl, receiptUrl, roundUrl } from '../../service/links';
import { linkBaseOf } from '../message';
import type { Post } from '../post';

/** Programs are written against this. Within a version, fields are only ever added. */
interface Payload {
  version: 1;
  id: string;
  type: Carried['type'];
  timestamp: string;
  data: object;
}

export async function payloadOf(post: Post, row: DeliveryRow): Promise<Payload> {
  const { notice } = StoredNotice.parse(row.content);
  const data = {
    project: notice.project,
    ...(await dataOf(post.db, notice, await linkBaseOf(post))),
  };
  return {
    version: 1,
    id: row.id,
    type: notice.type,
    timestamp: row.createdAt.toISOString(),
    data,
  };
}

async function dataOf(db: Transaction, notice: Carried, base: string): Promise<object> {
  if ('gateId' in notice) return gateData(db, notice.gateId, base);
  if (notice.type === 'channel.test') return { by: notice.by };
  if ('roundId' in notice) {
    const { type, project, roundId, ...said } = notice;
    return { ...said, round: roundId, url: roundUrl(base, roundId) };
  }
  if (notice.type !== 'goal.closed') return { text: notice.text, url: base + notice.path };
  const { goalId, run } = notice;
  const receipt = await db.receipt.findUniqueOrThrow({
    where: { goalId_run: { goalId, run } },
    include: { goal: { include: { requester: true } } },
  });
  const { goal, outcome, reason, number, digest } = receipt;
  const { microUsd, tokens } = await readSpend(db, goal);
  return {
    ...{ id: goalId, run, title: goal.title, outcome, reason },
    requester: named(goal.requester),
    spent: { usd: usdOf(microUsd), tokens },
    receipt: { number, digest, url: receiptUrl(base, receipt) },
    url: goalUrl(base, goalId),
  };
}

async function gateData(db: Transaction, id: string, base: string): Promise<object> {
  const gate = await describeGate(db, id);
  const { kind, title, headline, digest, status, warnings, cost, expiresAt, reason } = gate;
  return {
    ...{ id, kind, goal: gate.goalId, title, headline, digest, status, reason, warnings, cost },
    checks: gate.checks.map(({ name, before, after }) => ({ name, before, after })),
    options: gate.options,
    choice: gate.choice,
    requester: named(gate.requester),
    votes: gate.votes.map(({ by, verb, comment, lineComments, at }) => ({
      by: named(by),
      verb,
      comment,
      ...(lineComments && { lineComments }),
      at,
    })),
    waitingFor: (await whoCanDecide(db, id)).map(named),
    expiresAt,
    url: gateUrl(base, id),
  };
}

function named({ id, email, name }: Omit<Person, 'groups'>): Omit<Person, 'groups'> {
  return { id, email, name };
}
