import { sourceMigrator } from '@countersign/prisma/source-migrator';
import { runSql } from '@countersign/prisma/sql';
import { emptyDatabase } from '@countersign/test/harness/database';
import { expect, it, onTestFinished } from 'vitest';

it('orders the rows of an older ledger, and queues its heads for a checkpoint', async () => {
  const { db, url, drop } = await emptyDatabase();
  onTestFinished(drop);
  const history = await sourceMigrator.history();
  await sourceMigrator.migrate(url, history.slice(0, 2));
  // The second row of `a` was written by a host whose clock was behind.
  await runSql(
    url,
    `INSERT INTO "LedgerEntry" (chain, sequence, key, at, type, actor, content, digest) VALUES
     ('a', 2, '2', '2026-01-01', '', '', '', 'a2'),
     ('a', 1, '1', '2026-01-03', '', '', '', 'a1'),
     ('b', 1, '1', '2026-01-02', '', '', '', 'b1')`,
  );
  await sourceMigrator.migrate(url, history);

  const rows = await db.ledgerEntry.findMany({ orderBy: { position: 'asc' } });
  expect(rows.map(({ digest }) => digest)).toEqual(['b1', 'a1', 'a2']);
  const queued = await db.unsignedLink.findMany({ orderBy: { chain: 'asc' } });
  expect(queued.map(({ digest }) => digest)).toEqual(['a2', 'b1']);
  await expect(db.ledgerEntry.deleteMany()).rejects.toThrow();
});
