import type { Database, Prisma, Transaction } from '@countersign/prisma/client';
import { Attachment } from '@countersign/workflows/protocol/goal';
import { Cause, Inputs } from '@countersign/workflows/protocol/playbook-origin';
import {
  type PlaybookAddress,
  type PlaybookRun,
  RunStatus,
} from '@countersign/workflows/protocol/playbook-views';
import { Version } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';

export type RunRow = Prisma.PlaybookRunGetPayload<object>;

/** All that a run needs to start, however long it waits. */
export const RunOrder = z.object({
  version: Version,
  cause: Cause,
  watch: z.string().nullable(),
  inputs: Inputs,
  attach: z.array(Attachment),
});
export type RunOrder = z.infer<typeof RunOrder>;

/** A Playbook's starts take turns. This lock comes before any Goal's, and the admin chain's. */
export function withPlaybook<T>(
  db: Database,
  { project, name }: PlaybookAddress,
  change: (tx: Transaction) => Promise<T>,
): Promise<T> {
  const key = `countersign.playbook/${project}/${name}`;
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${key}, 0))`;
    return change(tx);
  });
}

/** Its Goals that may still do something. One that waits at a gate is among them. */
export function openGoalsOf({ project, name }: PlaybookAddress): Prisma.GoalWhereInput {
  return { project, playbook: name, run: 0, status: { in: ['running', 'waiting'] }, stop: null };
}

export function queuedRunsOf({ project, name }: PlaybookAddress): Prisma.PlaybookRunWhereInput {
  return { project, playbook: name, pending: true, status: 'queued' };
}

export function runOf(row: RunRow): PlaybookRun {
  const { id, project, playbook, version, digest, key, reason } = row;
  const { cause, inputs } = RunOrder.parse(row.order);
  return {
    id,
    project,
    playbook,
    version,
    digest,
    key,
    cause,
    inputs,
    status: RunStatus.parse(row.status),
    goal: row.goalId,
    reason,
    askedAt: row.askedAt.toISOString(),
  };
}
