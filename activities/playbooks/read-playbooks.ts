import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Playbook } from '@countersign/workflows/protocol/playbook';
import type { PlaybookAddress } from '@countersign/workflows/protocol/playbook-views';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { getObject, getObjects } from '../ledger/blobs';
import { type Revision, readRevisions } from '../policy/read-policies';

export interface PlaybookInForce {
  playbook: Playbook;
  digest: Digest;
  version: number;
  /** The id of whoever applied this version. */
  ownerId: string;
  /** The oldest first. */
  revisions: Revision[];
}

export async function findPlaybook(
  db: Transaction,
  { project, name }: PlaybookAddress,
): Promise<PlaybookInForce | null> {
  const where = { project_kind_name: { project, kind: 'playbook', name } };
  const row = await db.definition.findUnique({ where });
  if (!row) return null;
  const playbook = await getObject(db, row.digest, Playbook);
  return inForce(playbook, row.digest, await readRevisions(db, 'playbook'));
}

export async function requirePlaybook(
  db: Transaction,
  address: PlaybookAddress,
): Promise<PlaybookInForce> {
  const found = await findPlaybook(db, address);
  if (found) return found;
  const message = `The project "${address.project}" has no Playbook "${address.name}". See those there are with: countersign playbook list`;
  throw new CountersignError('not_found', message);
}

/** `projects` left out: every project. */
export async function readPlaybooks(
  db: Transaction,
  projects?: string[],
): Promise<PlaybookInForce[]> {
  const rows = await db.definition.findMany({
    where: { kind: 'playbook', project: projects && { in: projects } },
    orderBy: [{ project: 'asc' }, { name: 'asc' }],
  });
  const revisions = await readRevisions(db, 'playbook');
  const stored = await getObjects(db, rows, (row) => row.digest, Playbook);
  return stored.map(([{ digest }, playbook]) => inForce(playbook, digest, revisions));
}

function inForce(playbook: Playbook, digest: Digest, all: Revision[]): PlaybookInForce {
  const own = all.filter(
    ({ project, name }) => project === playbook.project && name === playbook.name,
  );
  // An apply may have come between the two reads.
  const revisions = own.slice(0, own.findLastIndex((revision) => revision.digest === digest) + 1);
  const ownerId = revisions.at(-1)?.actor ?? '';
  return { playbook, digest, version: Math.max(1, revisions.length), ownerId, revisions };
}
