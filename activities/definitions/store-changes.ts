import type { Transaction } from '@countersign/prisma/client';
import { Definition } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Change } from '@countersign/workflows/protocol/gate';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { getObject } from '../ledger/blobs';
import { recordAdminAct } from '../ledger/chain';
import { digestOf } from '../ledger/digest';
import { findActor } from '../people/actor';
import { requireProject } from '../people/projects';
import { projectsReachedBy } from './definition-rights';
import { type Address, validateDefinitions, validateDeletion } from './validate';

/** Needs the admin chain's lock. */
export async function storeChanges(
  tx: Transaction,
  actor: string,
  changes: Change[],
): Promise<void> {
  for (const { after, kind, project, name } of changes) {
    const address = { project, kind, name };
    const where = { project_kind_name: address };
    if (after) {
      for (const reached of projectsReachedBy(after)) await requireProject(tx, reached, actor);
      const digest = await recordAdminAct(tx, {
        type: 'definition.applied',
        actor,
        content: after,
      });
      await tx.definition.upsert({ where, create: { ...address, digest }, update: { digest } });
    } else {
      await tx.definition.delete({ where });
      const content = { version: 1, ...address };
      await recordAdminAct(tx, { type: 'definition.deleted', actor, content });
    }
  }
}

/** What applying a definition would do to the one in force. */
export async function changeTo(tx: Transaction, after: Definition): Promise<Change> {
  const { kind, project, name } = after;
  const before = await inForce(tx, after);
  if (!before) return { kind, project, name, change: 'created', before, after };
  const change = digestOf(before) === digestOf(after) ? 'unchanged' : 'updated';
  return { kind, project, name, change, before, after };
}

/** Why changes that waited at a gate cannot be made now; `null` if they can. */
export async function whyStale(
  tx: Transaction,
  requester: Person,
  changes: Change[],
): Promise<string | null> {
  const refusal = (why: string): string => `Nothing was changed. ${why} Apply the change again.`;
  for (const { before, ...address } of changes) {
    const current = await inForce(tx, address);
    if (digestOf({ current }) !== digestOf({ current: before })) {
      return refusal(`The ${address.kind} "${address.name}" has changed since this was asked.`);
    }
  }
  const actor = await findActor(tx, requester.id);
  if (!actor) return refusal(`${requester.email}, who asked for it, is disabled.`);
  try {
    for (const change of changes) if (!change.after) await validateDeletion(tx, actor, change);
    await validateDefinitions(
      tx,
      actor,
      changes.flatMap(({ after }) => after ?? []),
    );
    return null;
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    return refusal(`${requester.email}, who asked for it, would now be told: ${error.message}`);
  }
}

async function inForce(
  tx: Transaction,
  { project, kind, name }: Address,
): Promise<Definition | null> {
  const where = { project_kind_name: { project, kind, name } };
  const row = await tx.definition.findUnique({ where });
  return row && getObject(tx, row.digest, Definition);
}
