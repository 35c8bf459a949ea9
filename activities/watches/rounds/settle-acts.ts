import type { Transaction } from '@countersign/prisma/client';
import type { WatchState } from '@countersign/workflows/protocol/watch-state';
import { settle } from '@countersign/workflows/rules/watch/settle';
import { deliveriesOf, outcomeOf } from './messages';
import { storeObjects, unconfirmedObjects } from './objects';
import type { Round } from './round-state';

/** Strikes off these acts, and each owed message that has gone by now. Needs the Watch's lock. */
export async function settleActs(
  tx: Transaction,
  round: Round,
  confirmed: string[] = [],
): Promise<WatchState> {
  const { chain, memory, at } = round;
  if (!chain) return memory;
  const owed = await unconfirmedObjects(tx, chain);
  const messages = [
    ...owed.flatMap(({ pending }) => pending?.message ?? []),
    ...(memory.alarms ?? []),
  ];
  if (messages.length === 0 && confirmed.length === 0) return memory;
  const keys = [...new Set(messages.map(({ key }) => key))];
  const rows = await deliveriesOf(tx, round, keys);
  const sent = keys.filter((key) => outcomeOf(round, key, rows)?.status === 'confirmed');
  if (sent.length === 0 && confirmed.length === 0) return memory;
  const { state, objects } = settle(
    { state: memory, objects: owed },
    new Set([...confirmed, ...sent]),
    at,
  );
  await storeObjects(tx, chain, objects);
  await tx.watch.update({ where: { id: chain }, data: { state } });
  return state;
}
