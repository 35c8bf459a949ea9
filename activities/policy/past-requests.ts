import type { Transaction } from '@countersign/prisma/client';
import { Gate } from '@countersign/workflows/protocol/gate';
import { Goal } from '@countersign/workflows/protocol/goal';
import { Facts } from '@countersign/workflows/protocol/policy';
import type { Verdict } from '@countersign/workflows/protocol/verdict';
import { getObjects } from '../ledger/blobs';
import { factsOfSubmission } from './facts';

export interface PastRequest {
  id: string;
  /** Its page in the console. */
  path: string;
  project: string;
  title: string;
  at: Date;
  facts: Facts;
  verdict: Verdict;
}

interface Range {
  /** Left out: all of them. */
  projects?: string[];
  limit: number;
}

/** The latest requests that policy judged, newest first. */
export async function readPastRequests(db: Transaction, range: Range): Promise<PastRequest[]> {
  const all = [...(await atGates(db, range)), ...(await ungatedSubmissions(db, range))];
  return all.sort((a, b) => b.at.getTime() - a.at.getTime()).slice(0, range.limit);
}

async function atGates(db: Transaction, { projects, limit }: Range): Promise<PastRequest[]> {
  const rows = await db.gate.findMany({
    where: { project: projects && { in: projects } },
    orderBy: { openedAt: 'desc' },
    take: limit,
  });
  const gates = await getObjects(db, rows, (row) => row.content, Gate);
  const judged = gates.flatMap(([row, { facts, verdict }]) =>
    facts && verdict ? [{ row, digest: facts, verdict }] : [],
  );
  const known = await getObjects(db, judged, ({ digest }) => digest, Facts);
  return known.map(([{ row, verdict }, facts]) => {
    const { id, project, title, openedAt: at } = row;
    return { id, path: `/gates/${id}`, project, title, at, facts, verdict };
  });
}

/** A submission that matched no rule left no gate, but a new rule may have something to say of it. */
async function ungatedSubmissions(db: Transaction, range: Range): Promise<PastRequest[]> {
  const goals = await db.goal.findMany({
    where: {
      project: range.projects && { in: range.projects },
      gates: { none: { kind: 'submit' } },
    },
    orderBy: { submittedAt: 'desc' },
    take: range.limit,
    select: { id: true },
  });
  const entries = await db.ledgerEntry.findMany({
    where: { chain: { in: goals.map(({ id }) => id) }, type: 'goal.frozen' },
  });
  const frozen = await getObjects(db, entries, (entry) => entry.content, Goal);
  return frozen.map(([{ at }, goal]) => ({
    id: goal.id,
    path: `/goals/${goal.id}`,
    project: goal.submission.project,
    title: goal.submission.title,
    at,
    facts: factsOfSubmission(goal),
    verdict: { effect: 'allow', rules: [] },
  }));
}
