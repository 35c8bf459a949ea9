import { kernelLimits } from '@countersign/workflows/protocol/kernel';
import type { EntryOf, KernelEntry } from '@countersign/workflows/protocol/kernel-record';
import { advance, type KernelState, stateAfter } from '@countersign/workflows/rules/kernel-state';
import type { Lease } from '../gateway/gateway';
import { withGoal } from '../goals/lock-goal';
import { canonicalJson } from '../ledger/digest';
import type { Foundations } from '../service/dependencies';
import { heldBy } from '../turns/lease';
import { scrubJson } from './scrub-json';
import { sealKernelRecords } from './seal-records';

/** One attempt's record while it runs. */
export interface Journal {
  state: KernelState;
  /** Call it in the same tick as the verdict, so that replay meets the state that the verdict met. */
  note(entry: KernelEntry): void;
  /** Counts an output that an entry names. */
  weigh(bytes: number): void;
  isFull(): boolean;
  /** Once it answers true, all that was noted survives a crash. False: the lease is lost. */
  flush(): Promise<boolean>;
  seal(): Promise<void>;
}

export function openJournal(
  { db, secrets }: Pick<Foundations, 'db' | 'secrets'>,
  lease: Lease,
  opened: EntryOf<'opened'>,
): Journal {
  const state = stateAfter([]);
  const unwritten: { sequence: number; entry: string }[] = [];
  const size = { entries: 0, entryBytes: 0, outputBytes: 0 };

  function note(entry: KernelEntry): void {
    advance(state, entry);
    const json = canonicalJson(scrubJson(secrets, entry));
    unwritten.push({ sequence: size.entries, entry: json });
    size.entries += 1;
    size.entryBytes += json.length;
  }

  async function write(seal: boolean): Promise<boolean> {
    const rows = [...unwritten];
    const held = await withGoal(db, lease.goalId, async (tx) => {
      if ((await tx.turn.count({ where: heldBy(lease) })) === 0) return false;
      const { goalId, turn, attempt } = lease;
      const data = rows.map((row) => ({ goalId, turn, attempt, ...row }));
      await tx.kernelNote.createMany({ data, skipDuplicates: true });
      if (seal) await sealKernelRecords(tx, goalId, turn);
      return true;
    });
    const written = rows.at(-1)?.sequence ?? -1;
    while (unwritten[0] && unwritten[0].sequence <= written) unwritten.shift();
    return held;
  }

  note(opened);
  return {
    state,
    note,
    weigh(bytes) {
      size.outputBytes += bytes;
    },
    isFull: () =>
      size.entries >= kernelLimits.entries ||
      size.entryBytes >= kernelLimits.entryBytes ||
      size.outputBytes >= kernelLimits.outputBytes,
    flush: () => write(false),
    seal: async () => void (await write(true)),
  };
}
