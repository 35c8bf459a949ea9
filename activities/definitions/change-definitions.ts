import type { Transaction } from '@countersign/prisma/client';
import type { Definition } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Change } from '@countersign/workflows/protocol/gate';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { type Proposed, proposeChanges } from '../gates/propose-changes';
import { lockAdminChain } from '../ledger/chain';
import { askWorker, type Inspect } from '../packs/mcp/inspections';
import { liftSuspensions } from '../packs/mcp/suspensions';
import type { Caller } from '../people/actor';
import { withInputOrder } from '../playbooks/inputs';
import { gateUrl } from '../service/links';
import { pinPacks, withPin } from './pin-packs';
import { changeTo } from './store-changes';
import { type Address, validateDefinitions, validateDeletion } from './validate';

/** All of them or none. Goals that are frozen keep the versions that they have. */
export async function applyDefinitions(
  caller: Caller,
  { definitions, dryRun }: { definitions: Definition[]; dryRun: boolean },
  inspect: Inspect = (request) => askWorker(caller.db, request),
): Promise<DefinitionChange[]> {
  const planOf = async (tx: Transaction, given: Definition[]): Promise<Change[]> => {
    const changes: Change[] = [];
    for (const after of await validateDefinitions(tx, caller.actor, given)) {
      changes.push(await changeTo(tx, after.kind === 'playbook' ? withInputOrder(after) : after));
    }
    return changes;
  };
  const pins = definitions.some(({ kind }) => kind === 'pack')
    ? await pinPacks(caller, await planOf(caller.db, definitions), { dryRun, inspect })
    : [];
  const plan = async (tx: Transaction): Promise<Change[]> =>
    (await planOf(tx, definitions)).map((each) => withPin(each, pins));
  if (dryRun) return caller.db.$transaction(plan);
  const { planned, pending } = await change(caller, plan, (all) =>
    all.filter((each) => each.change !== 'unchanged'),
  );
  if (!pending.gate) {
    for (const { pack, listed } of pins) if (listed) await liftSuspensions(caller.db, pack);
  }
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
