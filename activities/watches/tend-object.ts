import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { ObjectState } from '@countersign/workflows/protocol/watch-state';
import type {
  Feedback,
  ObjectAddress,
  ObjectView,
} from '@countersign/workflows/protocol/watch-views';
import { suggest } from '../improvement/suggest';
import { append } from '../ledger/chain';
import { type Caller, requireRight } from '../people/actor';
import { findWatch } from './find-watch';
import { type ObjectRow, viewsOf } from './list-objects';
import { withWatch } from './rounds/lock-watch';

// What people do about an object. Each act is on the Watch's chain.

/** Someone has seen it, so it stays silent unless its level rises. */
export function acknowledgeObject(caller: Caller, address: ObjectAddress): Promise<ObjectView> {
  return tend(caller, address, async (tx, row, state) => {
    if (state.status === 'closed') {
      const message = `"${state.object}" is closed, so there is nothing to acknowledge.`;
      throw new CountersignError('conflict', message);
    }
    if (state.status === 'acknowledged') return;
    await store(tx, caller, row, { ...state, status: 'acknowledged', owed: null });
  });
}

export function closeObject(caller: Caller, address: ObjectAddress): Promise<ObjectView> {
  return tend(caller, address, async (tx, row, state) => {
    if (state.status === 'closed') return;
    const closedAt = new Date().toISOString();
    await store(tx, caller, row, { ...state, status: 'closed', owed: null, closedAt });
  });
}

/** A later mark on the same report takes the place of an earlier one. */
export async function markObject(
  caller: Caller,
  { mark, ...address }: ObjectAddress & { mark: Feedback },
): Promise<ObjectView> {
  let watchId = '';
  const view = await tend(caller, address, async (tx, row, state) => {
    watchId = row.watchId;
    const { object, episode, level, facts } = state;
    const report = { watchId, object, episode };
    const userId = caller.actor.person.id;
    const marked = { mark, level, score: facts.score, userId, markedAt: new Date() };
    await tx.watchFeedback.upsert({
      where: { watchId_object_episode: report },
      create: { ...report, ...marked },
      update: marked,
    });
    await recordAct(tx, caller, watchId, 'object.marked', { object, episode, mark });
  });
  await suggest(caller.db, watchId);
  return view;
}

async function tend(
  { db, actor }: Caller,
  { project, name, object }: ObjectAddress,
  change: (tx: Transaction, row: ObjectRow, state: ObjectState) => Promise<void>,
): Promise<ObjectView> {
  requireRight(actor, 'operate', project);
  await findWatch(db, { project, name });
  const unknown = new CountersignError(
    'not_found',
    `"${object}" has never reached a level in the Watch "${name}". See those that have with: countersign watch objects ${name}`,
  );
  const watch = await db.watch.findUnique({ where: { project_name: { project, name } } });
  if (!watch) throw unknown;
  const where = { watchId_object: { watchId: watch.id, object } };
  return withWatch(db, watch.id, async (tx) => {
    const row = await tx.watchObject.findUnique({ where });
    if (!row) throw unknown;
    await change(tx, row, ObjectState.parse(row.state));
    const [view] = await viewsOf(tx, [await tx.watchObject.findUniqueOrThrow({ where })]);
    if (!view) throw unknown;
    return view;
  });
}

async function store(
  tx: Transaction,
  caller: Caller,
  { watchId, object }: ObjectRow,
  state: ObjectState,
): Promise<void> {
  const { status, episode } = state;
  await tx.watchObject.update({
    where: { watchId_object: { watchId, object } },
    data: { status, state, by: caller.actor.person.name, changedAt: new Date() },
  });
  await recordAct(tx, caller, watchId, `object.${status}`, { object, episode });
}

async function recordAct(
  tx: Transaction,
  { actor: { person } }: Caller,
  chain: string,
  type: string,
  about: object,
): Promise<void> {
  const content = { version: 1, by: person, ...about };
  await append(tx, { chain, key: crypto.randomUUID(), type, actor: person.id, content });
}
