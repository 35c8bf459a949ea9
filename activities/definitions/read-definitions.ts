import type { Transaction } from '@countersign/prisma/client';
import { Definition, type DefinitionKind } from '@countersign/workflows/protocol/definitions';
import { DEFAULT_PROJECT, type Digest } from '@countersign/workflows/protocol/primitives';
import { getObjects } from '../ledger/blobs';
import { type Caller, requireRight } from '../people/actor';
import { visiblePart } from './definition-rights';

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
  // The settings bind every project, so everyone may learn what they list.
  if (kind !== 'settings') {
    requireRight(
      actor,
      kind === 'connection' || kind === 'channel' ? 'administer' : 'read',
      project,
    );
  }
  const applied = await readDefinitions(db, kind === 'settings' ? DEFAULT_PROJECT : project);
  return applied.flatMap(({ definition }) =>
    definition.kind === kind ? (visiblePart(actor, definition) ?? []) : [],
  );
}

/** Every kind at once, for an admin of the project. */
export async function listAllDefinitions(
  { db, actor }: Caller,
  project: string,
): Promise<Definition[]> {
  requireRight(actor, 'administer', project);
  const applied = await readDefinitions(db, project);
  return applied.flatMap(({ definition }) => visiblePart(actor, definition) ?? []);
}
