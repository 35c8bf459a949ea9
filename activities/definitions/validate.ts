import type { Transaction } from '@countersign/prisma/client';
import type { Definition, DefinitionKind } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { Settings } from '@countersign/workflows/protocol/settings';
import type { Actor } from '@countersign/workflows/rules/rights';
import { fieldName } from '../documents/problem';
import { requireRight } from '../people/actor';
import { refuseLockOut } from '../policy/lock-out';
import { checkDefinition } from './check-definition';
import { requireRightOver } from './definition-rights';
import { readDefinitions } from './read-definitions';
import { refuseBrokenReferences, refuseDeletingWhatIsUsed } from './references';

export interface Address {
  kind: DefinitionKind;
  project: string;
  name: string;
}

/** Refuses what the actor may not apply, or what cannot work, and answers what to store. */
export async function validateDefinitions(
  tx: Transaction,
  actor: Actor,
  given: Definition[],
): Promise<Definition[]> {
  for (const definition of given) requireRightOver(actor, definition);
  const placed = given.map((it) =>
    it.kind === 'settings' ? { ...it, project: DEFAULT_PROJECT } : it,
  );
  refuseRepeats(placed);
  for (const definition of placed) refuseComplaints(definition);

  const current = await definitionsOf(tx, new Set(placed.map(({ project }) => project)));
  const replaced = current.filter((before) => placed.some((after) => same(before, after)));
  // Or a project's admin could put a narrow definition in the place of a wide one.
  for (const before of replaced) requireRightOver(actor, before);
  const definitions = placed.map((it) => (it.kind === 'settings' ? merged(it, current) : it));
  refuseBrokenReferences([...current.filter((it) => !replaced.includes(it)), ...definitions]);
  for (const it of definitions) if (it.kind === 'policy') refuseLockOut(it, actor.person);
  return definitions;
}

/** Refuses a deletion that the actor may not make, or that breaks another. Answers what would go. */
export async function validateDeletion(
  tx: Transaction,
  actor: Actor,
  address: Address,
): Promise<Definition> {
  const { kind, project, name } = address;
  requireRight(actor, 'administer', project);
  const current = await definitionsOf(tx, [project]);
  const before = current.find((definition) => same(definition, address));
  if (!before) {
    const message = `There is no ${kind} "${name}". See those there are with: countersign get ${kind}`;
    throw new CountersignError('not_found', message);
  }
  requireRightOver(actor, before);
  // The next `up` would take the installation for a new one, and allow self-approval.
  if (kind === 'settings') {
    const message = 'The settings cannot be deleted. Apply the fields that you want to change.';
    throw new CountersignError('refused', message);
  }
  refuseDeletingWhatIsUsed(before, current);
  return before;
}

async function definitionsOf(tx: Transaction, projects: Iterable<string>): Promise<Definition[]> {
  const definitions: Definition[] = [];
  for (const project of projects) {
    definitions.push(...(await readDefinitions(tx, project)).map(({ definition }) => definition));
  }
  return definitions;
}

function same(a: Address, b: Address): boolean {
  return a.kind === b.kind && a.project === b.project && a.name === b.name;
}

function merged(named: Settings, current: Definition[]): Settings {
  const before = current.find((definition) => definition.kind === 'settings');
  return { ...before, ...named };
}

export function refuseRepeats(definitions: Definition[]): void {
  const repeated = definitions.find((a, index) => definitions.findIndex((b) => same(a, b)) < index);
  if (!repeated) return;
  const message = `The ${repeated.kind} "${repeated.name}" is defined twice. Keep one, or rename the other.`;
  throw new CountersignError('invalid', message);
}

export function refuseComplaints(definition: Definition): void {
  const lines = checkDefinition(definition).map(
    ({ field, message }) =>
      `${definition.kind} ${definition.name}: ${fieldName(field)}: ${message}`,
  );
  if (lines.length > 0) throw new CountersignError('invalid', lines.slice(0, 20).join('\n'));
}
