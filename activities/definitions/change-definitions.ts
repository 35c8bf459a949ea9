import type { Transaction } from '@countersign/prisma/client';
import type { Definition } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Change } from '@countersign/workflows/protocol/gate';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { type Proposed, proposeChanges } from '../gates/propose-changes';
import { lockAdminChain } from '../ledger/chain';
import type { Caller } from '../people/actor';
import { gateUrl } from '../service/links';
import { changeTo } from './store-changes';
import { type Address, validateDefinitions, validateDeletion } from './validate';

/** All of them or none. Goals that are frozen keep the versions that they have. */
export async function applyDefinitions(
  caller: Caller,
  { definitions, dryRun }: { definitions: Definition[]; dryRun: boolean },
): Promise<DefinitionChange[]> {
  const plan = async (tx: Transaction): Promise<Change[]> => {
    const changes: Change[] = [];
    for (const after of await validateDefinitions(tx, caller.actor, definitions)) {
      changes.push(await changeTo(tx, after));
    }
    return changes;
  };
  if (dryRun) return caller.db.$transaction(plan);
  const { planned, pending } = await change(caller, plan, (all) =>
    all.filter((each) => each.change !== 'unchanged'),
  );
  return planned.map((each) => (each.change === 'unchanged' ? each : { ...each, ...pending }));
}

export async function deleteDefinition(
  caller: Caller,
  address: Address,
): Promise<DefinitionChange> {
  const plan = async (tx: Transaction): Promise<Change> => {
    const before = await validateDeletion(tx, caller.actor, address);
    const { kind, project, name } = before;
    return { kind, project, name, change: 'deleted', before, after: null };
  };
  const { planned, pending } = await change(caller, plan, (deletion) => [deletion]);
  return { ...planned, ...pending };
}

async function change<Planned>(
  { db, actor, publicUrl }: Caller,
  plan: (tx: Transaction) => Promise<Planned>,
  changesIn: (planned: Planned) => Change[],
): Promise<{ planned: Planned; pending: Pick<DefinitionChange, 'gate'> }> {
  const [planned, proposed] = await db.$transaction(async (tx): Promise<[Planned, Proposed]> => {
    await lockAdminChain(tx);
    const planned = await plan(tx);
    return [planned, await proposeChanges(tx, actor, changesIn(planned))];
  });
  // Thrown after the commit, so that the denial stays on record.
  if (proposed.state === 'denied') {
    throw new CountersignError('forbidden', `Nothing was changed. ${proposed.reason}`);
  }
  if (proposed.state === 'made') return { planned, pending: {} };
  const { gateId: id } = proposed;
  return { planned, pending: { gate: { id, url: gateUrl(publicUrl, id) } } };
}
