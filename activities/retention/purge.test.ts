import { exportedLines, problemsIn } from '@countersign/test/harness/audit';
import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, define, goalAtGate, signer } from '@countersign/test/harness/goal-at-gate';
import { Settings } from '@countersign/workflows/protocol/settings';
import { expect, it, onTestFinished } from 'vitest';
import { signCheckpoint } from '../audit/checkpoint';
import { verifyExport } from '../audit/verify-export';
import { verifyLive } from '../audit/verify-live';
import { showGate } from '../gates/show-gate';
import { closeRun } from '../goals/close-run';
import { withGoal } from '../goals/lock-goal';
import { readGoalText, showGoal } from '../goals/show-goal';
import { putBlob } from '../ledger/blobs';
import { append } from '../ledger/chain';
import { digestOfBytes } from '../ledger/digest';
import { showReceipt } from '../ledger/show-receipt';
import { purgeExpired } from './purge';

const DAY_MS = 86_400_000;
const key = signer.publicPem;

const capsuleWith = (text: string) => ({
  version: 1,
  goal: {
    id: 'g',
    title: 't',
    brief: '',
    constraints: [],
    domain: 'd',
    risk: 'low',
    checks: [],
    prefer: [],
  },
  turn: 1,
  role: 'writer',
  grant: { write: [], hosts: [], capabilities: [] },
  budgetLeft: { usd: 1, timeMs: 1 },
  attachments: [{ name: 'a', path: 'a', text }],
  ...Object.fromEntries(
    ['changedPaths', 'progress', 'failures', 'comments', 'cut'].map((name) => [name, []]),
  ),
});

async function installation(retention: string | null = '30d') {
  const { db, drop } = await freshDatabase();
  onTestFinished(drop);
  await db.signingKey.create({ data: { id: signer.keyId, publicPem: key } });
  await define(db, { kind: 'settings', selfApproval: true, retention });
  const log = { warn: ({ err }) => Promise.reject(err) };
  return {
    db,
    owner: await callerWith(db, 'admin', '*'),
    async goalWith(diff: string) {
      const goal = await goalAtGate(db, { diff });
      const { goalId, dependencies } = goal;
      const content = capsuleWith(`given to ${goalId}`);
      const sealed = { chain: goalId, key: 'c', type: 'capsule.sealed', actor: 'system', content };
      await withGoal(db, goalId, (tx) => append(tx, sealed));
      const ending = { outcome: 'cancelled', reason: 'Enough.' };
      return { ...goal, close: () => closeRun(dependencies, { goalId, run: 0, ending }) };
    },
    async purgeIn(days: number) {
      await purgeExpired({ db, log }, Date.now() + days * DAY_MS);
      await signCheckpoint(db, signer);
    },
    holds: async (text: string) =>
      (await db.blob.findMany()).some(({ bytes }) => Buffer.from(bytes).includes(text)),
  };
}

it('takes the files and Capsules of an old Goal, and keeps its chain, pages and Receipt', async () => {
  const { owner, goalWith, purgeIn, holds } = await installation();
  const { goalId, gateId, close } = await goalWith('a private diff');
  await close();
  const held = () => Promise.all(['a private diff', `given to ${goalId}`].map(holds));

  await purgeIn(29);
  expect(await held()).toEqual([true, true]);
  await purgeIn(31);
  expect(await held()).toEqual([false, false]);

  expect((await showGoal(owner, goalId)).timeline.at(-1).text).toContain('purged after 30d');
  expect((await showGate(owner, gateId)).status).toBe('cancelled');
  expect((await showReceipt(owner, goalId)).signature.valid).toBe(true);
  await expect(readGoalText(owner, goalId, digestOfBytes('a private diff'))).rejects.toThrow(
    'were purged on',
  );
  expect((await verifyLive(owner, { key })).result).toBe('pass');
  expect((await verifyExport(await exportedLines(owner), { key })).result).toBe('pass');
  const filtered = await verifyExport(await exportedLines(owner, { type: 'capsule' }), {});
  expect(filtered.result).toBe('unverified');
});

it('keeps a file for as long as another Goal names it', async () => {
  const { goalWith, purgeIn, holds } = await installation();
  const [closed, open] = [await goalWith('a shared diff'), await goalWith('a shared diff')];
  await closed.close();

  await purgeIn(31);
  expect([await holds('a shared diff'), await holds(`given to ${open.goalId}`)]).toEqual([
    true,
    true,
  ]);
  await open.close();
  await purgeIn(31);
  expect(await holds('a shared diff')).toBe(false);
});

it('keeps a file that was just stored again, before any chain names it', async () => {
  const { db, goalWith, purgeIn, holds } = await installation();
  await (await goalWith('made twice')).close();
  await (await goalWith('made once')).close();
  await db.$executeRawUnsafe(`ALTER TABLE "Receipt" DISABLE TRIGGER append_only`);
  const longAgo = new Date(Date.now() - 40 * DAY_MS);
  await db.blob.updateMany({ data: { createdAt: longAgo } });
  await db.receipt.updateMany({ data: { createdAt: longAgo } });
  await db.goal.updateMany({ data: { closedAt: longAgo } });

  await putBlob(db, 'made twice');
  await purgeIn(0);
  expect([await holds('made twice'), await holds('made once')]).toEqual([true, false]);
});

it('purges nothing unless asked, and fails a Capsule that went with no purge', async () => {
  const { db, owner, goalWith, purgeIn, holds } = await installation(null);
  await (await goalWith('a kept diff')).close();
  await purgeIn(4000);
  expect(await holds('a kept diff')).toBe(true);

  const { content } = await db.ledgerEntry.findFirst({ where: { type: 'capsule.sealed' } });
  await db.blob.delete({ where: { digest: content } });
  expect(problemsIn(await verifyLive(owner, { key }))).toContain('changed or removed');
});

it('refuses a retention of less than a day', () => {
  expect(() => Settings.parse({ kind: 'settings', retention: '30m' })).toThrow('1d or longer');
});
