import type { Transaction } from '@countersign/prisma/client';
import type { Collected, Window } from '@countersign/workflows/protocol/record';
import { StoredCollected, StoredPush } from '@countersign/workflows/protocol/round-ledgers';
import type { Source } from '@countersign/workflows/protocol/source';
import { entryOf } from '@countersign/workflows/rules/watch/state';
import { windowOf } from '@countersign/workflows/rules/watch/windows';
import { getObject, putBlob } from '../../ledger/blobs';
import { digestOf } from '../../ledger/digest';
import type { Dependencies } from '../../service/dependencies';
import { collectSource } from '../../sources/collect';
import { putChunks, storableJson } from './chunks';
import { readCollected } from './read-ledgers';
import { loadRound, type Round, saveRound, whyNotResumed, withRound } from './round-state';

/** Stores all that one source gives. If an earlier attempt has, that stands. */
export async function collectForRound(
  dependencies: Dependencies,
  { roundId, source: name }: { roundId: string; source: string },
  signal: AbortSignal,
): Promise<void> {
  const { db } = dependencies;
  const isWanted = (round: Round): boolean =>
    round.stage === 'collect' && !entryOf(round.state.collected, name) && !whyNotResumed(round);
  const round = await loadRound(db, roundId);
  const source = round.watch.sources.find((each) => each.name === name);
  if (!source || !isWanted(round)) return;
  const window = windowOf(round.memory, source, round.at);
  const stored = source.push
    ? await pushedTo(db, round, source, window)
    : await fetched(dependencies, round, { source, window, signal });
  signal.throwIfAborted();
  const digest = await putBlob(db, storableJson(stored));
  await withRound(db, roundId, async (tx, now) => {
    if (isWanted(now))
      await saveRound(tx, now, 'collect', {
        collected: { ...now.state.collected, [name]: digest },
      });
  });
}

export function nothingFrom(source: Source, window: Window): StoredCollected {
  return {
    version: 1,
    source: source.name,
    window,
    rows: [],
    unreadable: [],
    shortcoming: null,
    table: false,
    modifiedAt: null,
    memo: {},
  };
}

async function fetched(
  dependencies: Dependencies,
  round: Round,
  request: { source: Source; window: Window; signal: AbortSignal },
): Promise<StoredCollected> {
  const { db } = dependencies;
  const previous = await previousOf(db, round, request.source);
  const collected = await collectSource(dependencies, { ...request, watch: round.watch, previous });
  return {
    ...collected,
    rows: await putChunks(db, collected.rows),
    unreadable: await putChunks(db, collected.unreadable),
  };
}

/** What the same address gave in the last Round, which saves asking for it all again. */
async function previousOf(
  db: Transaction,
  { watchId }: Round,
  source: Source,
): Promise<Collected | null> {
  if (!watchId || !(source.http || source.feed)) return null;
  const row = await db.round.findFirst({
    where: { watchId, dryRun: false, stage: 'closed' },
    orderBy: { number: 'desc' },
  });
  if (!row) return null;
  const { watch, state } = await loadRound(db, row.id);
  const digest = entryOf(state.collected, source.name);
  if (!digest || !watch.sources.some((then) => digestOf(then) === digestOf(source))) return null;
  return readCollected(db, await getObject(db, digest, StoredCollected));
}

async function pushedTo(
  db: Transaction,
  { watchId, state }: Round,
  source: Source,
  window: Window,
): Promise<StoredCollected> {
  const where = {
    watchId: watchId ?? '',
    source: source.name,
    judged: false,
    id: { lte: state.lastPush },
  };
  const rows = await db.watchPush.findMany({ where, orderBy: { id: 'asc' } });
  const pushes = rows.map(({ content }) => StoredPush.parse(content));
  return {
    ...nothingFrom(source, window),
    rows: pushes.flatMap((push) => push.rows),
    unreadable: pushes.flatMap((push) => push.unreadable),
    table: pushes.some(({ table }) => table),
  };
}
