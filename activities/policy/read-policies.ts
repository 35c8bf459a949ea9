import type { Transaction } from '@countersign/prisma/client';
import { Policy } from '@countersign/workflows/protocol/policy';
import { getObjects } from '../ledger/blobs';

export interface Versioned {
  policy: Policy;
  /** How many times a policy of this name has been changed, counting its creation. */
  version: number;
}

export interface Revision {
  project: string;
  name: string;
  digest: string;
  at: Date;
  actor: string;
}

export function governs(policy: Policy, project: string): boolean {
  return policy.scope === 'organization' || policy.project === project;
}

export function isSame(a: Pick<Policy, 'project' | 'name'>, b: Policy): boolean {
  return a.project === b.project && a.name === b.name;
}

/** The policies in force, in every project. */
export async function readPolicies(db: Transaction): Promise<Versioned[]> {
  const rows = await db.definition.findMany({
    where: { kind: 'policy' },
    orderBy: [{ project: 'asc' }, { name: 'asc' }],
  });
  if (rows.length === 0) return [];
  const revisions = await readRevisions(db);
  const stored = await getObjects(db, rows, (row) => row.digest, Policy);
  return stored.map(([, policy]) => ({
    policy,
    version: Math.max(1, revisions.filter((revision) => isSame(revision, policy)).length),
  }));
}

/**
 * Every version of every definition of a kind, oldest first. The admin chain is the counter, so a number is
 * never used twice, not even after one was deleted.
 */
export function readRevisions(db: Transaction, kind = 'policy'): Promise<Revision[]> {
  const mark = Buffer.from(`"kind":"${kind}"`);
  return db.$queryRaw<Revision[]>`
    WITH applied AS MATERIALIZED (
      SELECT e.sequence, e.at, e.actor, b.digest, b.bytes
      FROM "LedgerEntry" e JOIN "Blob" b ON b.digest = e.content
      WHERE e.chain = 'admin' AND e.type = 'definition.applied'
        AND position(${mark}::bytea IN b.bytes) > 0)
    SELECT body->>'project' AS project, body->>'name' AS name, digest, at, actor
    FROM applied, LATERAL (SELECT convert_from(bytes, 'UTF8')::json AS body) parsed
    WHERE body->>'kind' = ${kind}
    ORDER BY sequence`;
}
