import type { Database, Prisma, Transaction } from '@countersign/prisma/client';
import { RoundStage } from '@countersign/workflows/protocol/round';
import { RoundState } from '@countersign/workflows/protocol/round-ledgers';
import { Watch } from '@countersign/workflows/protocol/watch';
import { WatchState } from '@countersign/workflows/protocol/watch-state';
import { FIRST_STATE } from '@countersign/workflows/rules/watch/state';
import { getObject } from '../../ledger/blobs';
import { digestOf } from '../../ledger/digest';
import { lockWatch } from './lock-watch';

export type RoundRow = Prisma.RoundGetPayload<object>;

/** A Round as it is stored. */
export interface Round extends Omit<RoundRow, 'state' | 'stage'> {
  stage: RoundStage;
  state: RoundState;
  /** The one time by which it judges, however long it takes. */
  at: string;
  watch: Watch;
  /** The Watch's state now. */
  memory: WatchState;
  /** The Watch's id, unless it is a dry run, which writes nothing about the Watch. */
  chain: string | null;
}

export async function loadRound(db: Transaction, id: string): Promise<Round> {
  const { watch: kept, ...row } = await db.round.findUniqueOrThrow({
    where: { id },
    include: { watch: true },
  });
  const state = RoundState.parse(row.state);
  return {
    ...row,
    stage: RoundStage.parse(row.stage),
    state,
    at: (row.openedAt ?? row.askedAt).toISOString(),
    watch: await getObject(db, state.definition, Watch),
    memory: kept ? WatchState.parse(kept.state) : FIRST_STATE,
    chain: row.dryRun ? null : row.watchId,
  };
}

/** Holds the Watch's row, and then the Round's. */
export function withRound<T>(
  db: Database,
  id: string,
  change: (tx: Transaction, round: Round) => Promise<T>,
): Promise<T> {
  return db.$transaction(async (tx) => {
    const { watchId, dryRun } = await tx.round.findUniqueOrThrow({ where: { id } });
    if (watchId && !dryRun) await lockWatch(tx, watchId);
    await tx.$executeRaw`SELECT 1 FROM "Round" WHERE id = ${id} FOR NO KEY UPDATE`;
    return change(tx, await loadRound(tx, id));
  });
}

export async function saveRound(
  tx: Transaction,
  { id, at, state: before }: Round,
  stage: RoundStage,
  changes: Partial<RoundState> = {},
): Promise<void> {
  const state = { ...before, ...changes };
  await tx.round.update({
    where: { id },
    data: { stage, state: { ...state, fingerprint: fingerprintOf(at, state) } },
  });
}

export function hasReached({ stage }: Round, other: RoundStage): boolean {
  return RoundStage.options.indexOf(stage) >= RoundStage.options.indexOf(other);
}

/** Why what it has collected may not be judged; `null` if all that it stored agrees. */
export function whyNotResumed({ at, state, memory, dryRun }: Round): string | null {
  if (state.fingerprint !== fingerprintOf(at, state)) {
    return 'What the Round had stored does not agree with its fingerprint.';
  }
  const hasMoved = digestOf(state.watermarks) !== digestOf(memory.watermarks);
  return hasMoved && !dryRun ? 'The watermarks have moved since the Round opened.' : null;
}

function fingerprintOf(
  at: string,
  { definition, watermarks, lastPush, collected }: RoundState,
): string {
  return digestOf({ at, definition, watermarks, lastPush, collected });
}
