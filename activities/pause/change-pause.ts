import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { PauseChange, PauseRequest, PauseTarget } from '@countersign/workflows/protocol/pause';
import {
  describeScope,
  narrowedTo,
  type Scope,
  scopeNamed,
} from '@countersign/workflows/rules/budget-scope';
import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import { announce } from '../channels/announce';
import { lockAdminChain, recordAdminAct } from '../ledger/chain';
import { enqueue } from '../outbox/outbox';
import { type Caller, requireRight } from '../people/actor';
import { listPauses } from './list-pauses';
import { describePause } from './paused';

const path = '/admin';

/** From this commit on, no model call is reserved, no turn starts and no effect is claimed. */
export function pause(caller: Caller, request: PauseRequest): Promise<PauseChange> {
  const { person } = caller.actor;
  return change(caller, request, async (tx, scope) => {
    await requireKnown(tx, scope);
    const data = { ...scope, reason: request.reason, by: person.name };
    if ((await tx.pause.createMany({ data, skipDuplicates: true })).count === 0) return false;
    const content = { version: 1, scope: request.scope, ...projectOf(scope), reason: data.reason };
    await recordAdminAct(tx, { type: 'service.paused', actor: person.id, content });
    const text = describePause(data);
    await announce(tx, { type: 'service.paused', project: scope.project, text, path });
    return true;
  });
}

/** Lifts the pause on exactly that scope. Wider and narrower ones stay. */
export function resume(caller: Caller, target: PauseTarget): Promise<PauseChange> {
  const { person } = caller.actor;
  return change(caller, target, async (tx, scope) => {
    const exactly = { playbook: '', watch: '', ...scope };
    if ((await tx.pause.deleteMany({ where: exactly })).count === 0) return false;
    const content = { version: 1, scope: target.scope, ...projectOf(scope) };
    await recordAdminAct(tx, { type: 'service.resumed', actor: person.id, content });
    const text = `${person.name} resumed ${describeScope(scope)}.`;
    await announce(tx, { type: 'service.resumed', project: scope.project, text, path });
    // A waiting Goal too: it may be approved, and find the pause, before this commits.
    const where = { ...projectOf(scope), status: { in: ['running', 'waiting'] } };
    for (const goal of await tx.goal.findMany({ where, select: { id: true, run: true } })) {
      await enqueue(tx, 'wake', goal);
    }
    return true;
  });
}

function change(
  caller: Caller,
  target: PauseTarget,
  act: (tx: Transaction, scope: Scope) => Promise<boolean>,
): Promise<PauseChange> {
  const scope = scopeNamed(target.scope, target.project);
  return caller.db.$transaction(async (tx) => {
    requireRight(caller.actor, 'administer', scope.project);
    await lockAdminChain(tx);
    const changed = await act(tx, scope);
    // No row of theirs has changed, but whoever watches these Goals must look again.
    await tx.$executeRaw`
      SELECT pg_notify('countersign_goal', id) FROM "Goal"
      WHERE status IN ('running', 'waiting') AND ${scope.project} IN (project, ${EVERY_PROJECT})`;
    return { changed, pauses: await listPauses({ ...caller, db: tx }) };
  });
}

function projectOf({ project }: Scope): { project?: string } {
  return project === EVERY_PROJECT ? {} : { project };
}

/** A mistyped name must not leave someone believing that the work has stopped. */
async function requireKnown(tx: Transaction, scope: Scope): Promise<void> {
  const { project, agent, playbook, watch } = scope;
  if (project === EVERY_PROJECT) return;
  const narrow = narrowedTo(scope);
  if (!narrow && (await tx.project.count({ where: { name: project } }))) return;
  const defined = { project, kind: narrow?.kind, name: narrow?.name };
  const working = { project, playbook, watch, ...(agent && { turns: { some: { agent } } }) };
  if (await tx.definition.findFirst({ where: defined })) return;
  if (await tx.goal.findFirst({ where: working })) return;
  throw new CountersignError(
    'not_found',
    narrow
      ? `The project "${project}" has no ${narrow.noun} "${narrow.name}", so nothing was paused. See those there are with: countersign get ${narrow.kind}`
      : `There is no project "${project}", so nothing was paused. See them with: countersign project list`,
  );
}
