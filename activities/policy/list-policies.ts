import { Policy } from '@countersign/workflows/protocol/policy';
import type { PolicyView } from '@countersign/workflows/protocol/policy-views';
import { getObjects } from '../ledger/blobs';
import { type Reader, requireRight } from '../people/actor';
import { governs, isSame, readPolicies, readRevisions } from './read-policies';

const MOST_VERSIONS_SHOWN = 10;

/** The policies that govern a project: its own, and the organization's. */
export async function listPolicies({ db, actor }: Reader, project: string): Promise<PolicyView[]> {
  requireRight(actor, 'read', project);
  const governing = (await readPolicies(db)).filter(({ policy }) => governs(policy, project));
  const revisions = await readRevisions(db);
  const users = await db.user.findMany({
    where: { id: { in: [...new Set(revisions.map((revision) => revision.actor))] } },
    select: { id: true, email: true },
  });
  const views: PolicyView[] = [];
  for (const { policy, version } of governing) {
    const latest = revisions.filter((each) => isSame(each, policy)).slice(-MOST_VERSIONS_SHOWN);
    const stored = await getObjects(db, latest.reverse(), ({ digest }) => digest, Policy);
    const versions = stored.map(([{ digest, at, actor: id }, then], age) => ({
      version: version - age,
      digest,
      at: at.toISOString(),
      by: users.find((user) => user.id === id)?.email ?? id,
      policy: then,
    }));
    views.push({ policy, version, versions: versions.filter((it) => governs(it.policy, project)) });
  }
  return views;
}
