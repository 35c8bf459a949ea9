import type { Transaction } from '@countersign/prisma/client';
import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { entriesOf } from '@countersign/workflows/rules/kernel-state';
import { getBlob } from '../ledger/blobs';
import { readKernelRecords } from './seal-records';

export interface RecordedRead {
  /** What the agent was told to cite it by. */
  cite: string;
  turn: number;
  agent: string;
  capability: string;
  input: JsonObject;
  digest: Digest;
  /** The output as JSON, scrubbed. */
  text: string;
}

/** Every distinct read of the Goal's turns, oldest first. */
export async function recordedReads(db: Transaction, goalId: string): Promise<RecordedRead[]> {
  const reads = new Map<string, RecordedRead>();
  for (const { turn, entries: load } of await readKernelRecords(db, goalId)) {
    const entries = await load();
    const agent = entriesOf(entries, 'opened')[0]?.agent ?? '';
    for (const { cite, capability, input, output: digest } of entriesOf(entries, 'read')) {
      if (reads.has(cite)) continue;
      const text = (await getBlob(db, digest)).toString();
      reads.set(cite, { cite, turn, agent, capability, input, digest, text });
    }
  }
  return [...reads.values()];
}
