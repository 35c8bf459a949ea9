import type { Transaction } from '@countersign/prisma/client';
import { Definition, type DefinitionKind } from '@countersign/workflows/protocol/definitions';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { getObjects } from '../ledger/blobs';
import { type Caller, requireRight } from '../people/actor';

export interface Applied {
  definition: Definition;
  digest: Digest;
}

/** The definitions in force in a project, by name. */
export async function readDefinitions(db: Transaction, project: string): Promise<Applied[]> {
  const rows = await db.definition.findMany({ where: { project }, orderBy: { name: 'asc' } });
  const applied = await getObjects(db, rows, (row) => row.digest, Definition);
  return applied.map(([{ digest }, definition]) => ({ definition, digest }));
}

export async function listDefinitions(
  { db, actor }: Caller,
  { kind, project }: { kind: DefinitionKind; project: string },
): Promise<Definition[]> {
  requireRight(actor, 'read', project);
  const applied = await readDefinitions(db, project);
  return applied.map(({ definition }) => definition).filter((found) => found.kind === kind);
}
