import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import { StoredPush } from '@countersign/workflows/protocol/round-ledgers';
import type { Pushed, WatchAddress } from '@countersign/workflows/protocol/watch-views';
import { digestOfBytes } from '../../ledger/digest';
import { readRows } from '../../sources/read-rows';
import { findWatch } from '../find-watch';
import { askRound } from './ask-round';
import { countOf, putChunks } from './chunks';
import { lockWatchNamed } from './lock-watch';

export interface PushedBytes extends WatchAddress {
  source: string;
  bytes: Buffer;
  key: string;
}

/** Stores the rows and asks for a Round. It takes all of a push or none. */
export async function pushRows(tx: Transaction, push: PushedBytes): Promise<Pushed> {
  const { project, name, source, bytes } = push;
  const declared = (await findWatch(tx, push)).sources.find(
    (each) => each.name === source && each.push,
  );
  if (!declared) {
    throw new CountersignError(
      'not_found',
      `The Watch "${name}" has no source "${source}" that takes pushed rows.`,
    );
  }
  const { rows, unreadable, shortcoming, table } = await readRows(declared, bytes);
  if (shortcoming) throw new CountersignError('invalid', `Nothing was taken. ${shortcoming.text}`);

  const { id: watchId } = await lockWatchNamed(tx, project, name);
  const identity = { watchId, source, key: digestOfBytes(push.key) };
  const earlier = await tx.watchPush.findUnique({ where: { watchId_source_key: identity } });
  if (earlier) return pushedOf(StoredPush.parse(earlier.content), earlier.roundId, true);
  await requireRoom(tx, watchId, push);
  const content: StoredPush = {
    version: 1,
    rows: await putChunks(tx, rows),
    unreadable: await putChunks(tx, unreadable),
    table,
  };
  const roundId = await askRound(tx, {
    project,
    name,
    trigger: 'push',
    key: `push/${source}/${identity.key}`,
  });
  await tx.watchPush.create({ data: { ...identity, content, bytes: bytes.length, roundId } });
  return pushedOf(content, roundId, false);
}

async function requireRoom(
  tx: Transaction,
  watchId: string,
  { source, bytes }: PushedBytes,
): Promise<void> {
  const waiting = await tx.watchPush.aggregate({
    where: { watchId, source, judged: false },
    _sum: { bytes: true },
  });
  if ((waiting._sum.bytes ?? 0) + bytes.length <= limits.sourceBytes) return;
  const message = `Nothing was taken: at most ${limits.sourceBytes / 2 ** 20} MB may wait for the source "${source}". Push again once a Round has judged what waits.`;
  throw new CountersignError('too_many', message);
}

function pushedOf({ rows, unreadable }: StoredPush, round: string, duplicate: boolean): Pushed {
  return { rows: countOf(rows) + countOf(unreadable), round, duplicate };
}
