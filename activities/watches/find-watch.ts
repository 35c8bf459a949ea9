import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Watch } from '@countersign/workflows/protocol/watch';
import type { WatchAddress } from '@countersign/workflows/protocol/watch-views';
import { didYouMean } from '../documents/did-you-mean';
import { getObject } from '../ledger/blobs';

/** The definition in force. */
export async function findWatch(db: Transaction, { project, name }: WatchAddress): Promise<Watch> {
  const all = await db.definition.findMany({ where: { project, kind: 'watch' } });
  const row = all.find((each) => each.name === name);
  if (row) return getObject(db, row.digest, Watch);
  const guess = didYouMean(
    name,
    all.map((each) => each.name),
  );
  const message = `There is no Watch "${name}". ${guess}See those there are with: countersign watch list`;
  throw new CountersignError('not_found', message);
}
