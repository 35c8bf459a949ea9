import type { Transaction } from '@countersign/prisma/client';
import type { WatchAddress } from '@countersign/workflows/protocol/watch-views';
import { append } from '../ledger/chain';
import { lockWatchNamed } from '../watches/rounds/lock-watch';

/** A Watch has no list of runs, so a skip goes on its chain. The same key records it once. */
export async function recordSkippedRound(
  tx: Transaction,
  { project, name, key, reason }: WatchAddress & { key: string; reason: string },
): Promise<void> {
  const { id: chain } = await lockWatchNamed(tx, project, name);
  const [type, content] = ['round.skipped', { version: 1, project, name, reason }];
  await append(tx, { chain, key: `${type}/${key}`, type, actor: 'system', content });
}
