import type { Transaction } from '@countersign/prisma/client';
import { KernelEntries, KernelEntry } from '@countersign/workflows/protocol/kernel-record';
import { summaryOf } from '@countersign/workflows/rules/kernel-state';
import { eventsOf } from '@countersign/workflows/rules/story';
import { getObject, putObject } from '../ledger/blobs';
import { readStory, record } from '../ledger/chain';

export interface AttemptRecord {
  turn: number;
  attempt: number;
  /** Rejects with `not_found` if they are gone. */
  entries(): Promise<KernelEntry[]>;
}

/** Makes one event of what each ended attempt has noted. Needs the Goal's lock. */
export async function sealKernelRecords(
  tx: Transaction,
  goalId: string,
  only?: number,
): Promise<void> {
  for (const { turn, attempt, entries } of await readNotes(tx, goalId, only)) {
    const digest = await putObject(tx, { version: 1, entries });
    await record(tx, goalId, `${turn}/${attempt}`, {
      type: 'kernel.recorded',
      content: { version: 1, turn, attempt, entries: digest, ...summaryOf(entries) },
    });
    await tx.kernelNote.deleteMany({ where: { goalId, turn, attempt } });
  }
}

/** Oldest first, with the attempt that is under way. */
export async function readKernelRecords(db: Transaction, goalId: string): Promise<AttemptRecord[]> {
  // Notes come first, so that an attempt which is sealed meanwhile is seen twice and not never.
  const notes = await readNotes(db, goalId);
  const events = eventsOf(await readStory(db, goalId, ['kernel.recorded']), 'kernel.recorded');
  const sealed = events.map(({ content: { turn, attempt, entries } }) => ({
    turn,
    attempt,
    entries: async () => (await getObject(db, entries, KernelEntries)).entries,
  }));
  const open = notes
    .filter((a) => !sealed.some((b) => a.turn === b.turn && a.attempt === b.attempt))
    .map((noted) => ({ ...noted, entries: async () => noted.entries }));
  return [...sealed, ...open];
}

async function readNotes(
  db: Transaction,
  goalId: string,
  only?: number,
): Promise<{ turn: number; attempt: number; entries: KernelEntry[] }[]> {
  const rows = await db.kernelNote.findMany({
    where: { goalId, turn: only },
    orderBy: [{ turn: 'asc' }, { attempt: 'asc' }, { sequence: 'asc' }],
  });
  return rows
    .filter(({ sequence }) => sequence === 0)
    .map(({ turn, attempt }) => ({
      turn,
      attempt,
      entries: rows
        .filter((row) => row.turn === turn && row.attempt === attempt)
        .map((row) => KernelEntry.parse(JSON.parse(row.entry))),
    }));
}
