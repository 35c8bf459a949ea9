import type { Transaction } from '@countersign/prisma/client';
import type { Definition, DefinitionKind } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { lockAdminChain, recordAdminAct } from '../ledger/chain';
import { digestOf } from '../ledger/digest';
import { type Caller, requireRight } from '../people/actor';
import { readDefinitions } from './read-definitions';

interface Address {
  kind: DefinitionKind;
  project: string;
  name: string;
}

/** All of them or none. Goals that are frozen keep the versions that they have. */
export function applyDefinitions(
  { db, actor }: Caller,
  { definitions, dryRun }: { definitions: Definition[]; dryRun: boolean },
): Promise<DefinitionChange[]> {
  const projects = new Set(definitions.map((definition) => definition.project));
  for (const project of projects) requireRight(actor, 'administer', project);
  return db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    const current = await definitionsOf(tx, [...projects]);
    refuseRepeats(definitions);
    refuseMissingProviders(definitions, [...current, ...definitions]);
    const changes = definitions.map((after) => changeTo(after, current));
    if (dryRun) return changes;
    for (const { change, after, kind, project, name } of changes) {
      if (change === 'unchanged' || !after) continue;
      const act = { type: 'definition.applied', actor: actor.person.id, content: after };
      const digest = await recordAdminAct(tx, act);
      await tx.definition.upsert({
        where: { project_kind_name: { project, kind, name } },
        create: { project, kind, name, digest },
        update: { digest },
      });
    }
    return changes;
  });
}

export function deleteDefinition(
  { db, actor }: Caller,
  address: Address,
): Promise<DefinitionChange> {
  const { kind, project, name } = address;
  requireRight(actor, 'administer', project);
  return db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    const current = await definitionsOf(tx, [project]);
    const before = current.find((definition) => same(definition, address));
    if (!before) {
      const message = `There is no ${kind} "${name}". See those there are with: countersign get ${kind}`;
      throw new CountersignError('not_found', message);
    }
    const user = current.find((other) => other.kind === 'agent' && other.provider === name);
    if (kind === 'provider' && user) {
      const message = `The agent "${user.name}" uses the provider "${name}". Change or delete the agent first.`;
      throw new CountersignError('refused', message);
    }
    await tx.definition.delete({ where: { project_kind_name: { project, kind, name } } });
    const content = { version: 1, kind, project, name };
    await recordAdminAct(tx, { type: 'definition.deleted', actor: actor.person.id, content });
    return { kind, project, name, change: 'deleted', before, after: null };
  });
}

async function definitionsOf(tx: Transaction, projects: string[]): Promise<Definition[]> {
  const definitions: Definition[] = [];
  for (const project of projects) {
    definitions.push(...(await readDefinitions(tx, project)).map(({ definition }) => definition));
  }
  return definitions;
}

function same(a: Address, b: Address): boolean {
  return a.kind === b.kind && a.project === b.project && a.name === b.name;
}

function changeTo(after: Definition, current: Definition[]): DefinitionChange {
  const { kind, project, name } = after;
  const before = current.find((definition) => same(definition, after)) ?? null;
  if (!before) return { kind, project, name, change: 'created', before, after };
  const change = digestOf(before) === digestOf(after) ? 'unchanged' : 'updated';
  return { kind, project, name, change, before, after };
}

function refuseRepeats(definitions: Definition[]): void {
  const repeated = definitions.find((a, index) => definitions.findIndex((b) => same(a, b)) < index);
  if (!repeated) return;
  const message = `The ${repeated.kind} "${repeated.name}" is defined twice. Keep one, or rename the other.`;
  throw new CountersignError('invalid', message);
}

function refuseMissingProviders(definitions: Definition[], all: Definition[]): void {
  for (const agent of definitions) {
    if (agent.kind !== 'agent' || !agent.provider) continue;
    const wanted: Address = { kind: 'provider', project: agent.project, name: agent.provider };
    if (all.some((definition) => same(definition, wanted))) continue;
    throw new CountersignError(
      'refused',
      `The agent "${agent.name}" names the provider "${agent.provider}", which does not exist. ` +
        'Add a `kind: provider` document of that name, and apply both.',
    );
  }
}
