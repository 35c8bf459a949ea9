import { callerWith, signer } from '@countersign/test/harness/goal-at-gate';
import { pushedWatch, type TriggerBench, triggerBench } from '@countersign/test/harness/triggers';
import type { AuditReport } from '@countersign/workflows/protocol/audit';
import type { Closing } from '@countersign/workflows/protocol/round';
import { RoundDecisions, RoundEvidence } from '@countersign/workflows/protocol/round-ledgers';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { getObject, putObject } from '../ledger/blobs';
import { append } from '../ledger/chain';
import { findSchedule } from '../schedules/declared-schedules';
import { putChunks } from '../watches/rounds/chunks';
import { closeRound } from '../watches/rounds/close-round';
import { collectForRound } from '../watches/rounds/collect-round';
import { decideRound } from '../watches/rounds/decide-round';
import { openRound } from '../watches/rounds/open-round';
import { pushRows } from '../watches/rounds/push-rows';
import { readClosing, readDecisions } from '../watches/rounds/read-ledgers';
import type { RoundRow } from '../watches/rounds/round-state';
import { signCheckpoint } from './checkpoint';
import { exportTrail } from './export-trail';
import { listTrail } from './list-trail';
import { verifyExport } from './verify-export';
import { verifyLive } from './verify-live';

const key = signer.publicPem;
const names = ['schedules', 'sources', 'ledgers', 'closings', 'decisions'];
const id = 'default/watch/rooms';
const longAgo = new Date('2020-01-01');
let bench: TriggerBench;
let bare: AuditReport;
let round: RoundRow;
let closing: Closing;

beforeAll(async () => {
  bench = await triggerBench();
  const { db, tools } = bench;
  await db.installation.createMany({ data: { id: 'test' }, skipDuplicates: true });
  await db.signingKey.create({ data: { id: signer.keyId, publicPem: key } });
  bare = await verifyLive(bench.owner, { key });
  await bench.apply({ ...pushedWatch, every: '1h' });
  const { digest: timing } = await findSchedule(db, id);
  const [now, soon] = [new Date(), new Date(Date.now() + 3_600_000)];
  await db.schedule.create({
    data: { id, timing, through: now, dueAt: soon, seenAt: now, lookBy: soon },
  });

  const bytes = Buffer.from('[{"id":"a","heat":0.9},{"id":"b","heat":0.1}]');
  const push = { project: 'default', name: 'rooms', source: 'sensors', key: 'one', bytes };
  const { round: roundId } = await db.$transaction((tx) => pushRows(tx, push));
  await openRound(db, roundId);
  await collectForRound(tools, { roundId, source: 'sensors' }, new AbortController().signal);
  await decideRound(tools, { roundId, failure: null });
  await closeRound(tools, roundId);
  await signCheckpoint(db, signer);
  round = await db.round.findUnique({ where: { id: roundId } });
  closing = await readClosing(db, round);
});
afterAll(() => bench.drop());

const statusesIn = ({ checks }) =>
  names.map((name) => checks.find((check) => check.name === name).status);

async function verifyAfter(change) {
  let report = null;
  const undone = bench.db.$transaction(async (tx) => {
    await tx.$executeRawUnsafe('SET LOCAL session_replication_role = replica');
    await change(tx);
    report = await verifyLive(
      { ...bench.owner, db: { $transaction: (read) => read(tx) } },
      { key },
    );
    throw new Error('Undone');
  });
  await expect(undone).rejects.toThrow('Undone');
  return report;
}

/** A second Round that a faulty service has closed, with its chain in good order. */
const closes = (fault) => (tx) =>
  append(tx, {
    chain: round.watchId,
    key: 'faulty',
    type: 'round.closed',
    actor: 'system',
    content: { ...closing, number: 2, ...fault },
  });

const decides = (change) => async (tx) => {
  const { decisions } = await readDecisions(tx, closing, { offset: 0, limit: 10 });
  const entry = await getObject(tx, closing.decisions, RoundDecisions);
  const digest = await putObject(tx, {
    ...entry,
    decisions: await putChunks(tx, change(decisions)),
  });
  await closes({ decisions: digest })(tx);
};

const removesBlob = (find) => async (tx) =>
  tx.blob.delete({ where: { digest: (await find(tx))[0].digest } });

it('passes nothing that it had no cause to look at', () => {
  expect(statusesIn(bare)).toEqual(names.map(() => 'not_applicable'));
});

it("passes a Watch's Round, live and in an export", async () => {
  const live = await verifyLive(bench.owner, { key });
  expect([live.result, ...statusesIn(live)]).toEqual(Array(6).fill('pass'));

  let [text, cursor] = ['', undefined];
  do {
    const piece = await exportTrail(bench.owner, { format: 'jsonl', cursor });
    [text, cursor] = [text + piece.text, piece.next];
  } while (cursor);
  const offline = await verifyExport(text.split('\n'), { key });
  expect(offline.result).toBe('pass');
  expect(statusesIn(offline)).toEqual(['not_applicable', 'pass', 'pass', 'pass', 'not_applicable']);
});

it("shows a Watch's rows to the admins of its project alone", async () => {
  const rowsFor = async (project: string) =>
    (await listTrail(await callerWith(bench.db, 'admin', project), { type: 'round', limit: 9 }))
      .rows;
  expect((await rowsFor('default')).map(({ what }) => what)).toEqual([
    'Round closed: watch "rooms", number 1, verified, findings',
    'Round decisions: watch "rooms"',
    'Round evidence: watch "rooms"',
  ]);
  expect(await rowsFor('other')).toEqual([]);
});

it.each([
  [
    'schedules',
    'no worker has made it',
    async (tx) => {
      await tx.schedule.deleteMany();
      await tx.definition.updateMany({ data: { updatedAt: longAgo } });
    },
  ],
  [
    'schedules',
    'was last seen in Temporal',
    (tx) => tx.schedule.updateMany({ data: { lookBy: longAgo } }),
  ],
  ['schedules', 'has not run', (tx) => tx.schedule.updateMany({ data: { dueAt: longAgo } })],
  [
    'schedules',
    'could not be kept',
    (tx) => tx.schedule.updateMany({ data: { problem: 'Refused' } }),
  ],
  [
    'schedules',
    'no definition declares it',
    async (tx) => {
      await tx.schedule.create({ data: { id: 'stray', timing: '', through: longAgo } });
      await tx.ledgerEntry.updateMany({ where: { chain: 'admin' }, data: { at: longAgo } });
    },
  ],
  ['sources', 'says nothing of the source "sensors"', (tx) => closes({ sources: [] })(tx)],
  [
    'sources',
    'is called verified',
    (tx) => closes({ sources: [{ ...closing.sources[0], status: 'unverified' }] })(tx),
  ],
  ['sources', 'never applied', (tx) => closes({ definition: closing.evidence })(tx)],
  [
    'ledgers',
    'no entry in the ledger of evidence',
    (tx) => tx.ledgerEntry.deleteMany({ where: { type: 'round.evidence' } }),
  ],
  [
    'ledgers',
    'names evidence that was removed',
    removesBlob(
      async (tx) => (await getObject(tx, closing.evidence, RoundEvidence)).collected[0].rows,
    ),
  ],
  ['closings', 'where Round 2 should', closes({ number: 1 })],
  ['closings', 'concludes "clear"', closes({ conclusion: 'clear', coverage: 'unverified' })],
  [
    'closings',
    'has no closing record',
    (tx) => tx.ledgerEntry.deleteMany({ where: { type: 'round.closed' } }),
  ],
  ['closings', 'was removed from the database', (tx) => tx.round.deleteMany()],
  [
    'closings',
    'was changed in the database',
    (tx) => tx.round.updateMany({ data: { findings: { ...round.findings, conclusion: 'clear' } } }),
  ],
  [
    'decisions',
    'does not say why escalate lost',
    decides((all) => all.map((one) => ({ ...one, options: one.options.slice(0, 3) }))),
  ],
  ['decisions', 'and the ledger holds', decides((all) => all.slice(1))],
  [
    'decisions',
    'were removed or are damaged',
    removesBlob(async (tx) => (await getObject(tx, closing.decisions, RoundDecisions)).decisions),
  ],
  [
    'checkpoints',
    'All of watch_',
    (tx) => tx.ledgerEntry.deleteMany({ where: { chain: round.watchId } }),
  ],
])('fails %s: %s', async (name, problem, change) => {
  const { result, checks } = await verifyAfter(change);
  expect(result).toBe('fail');
  expect(checks.find((check) => check.name === name).problems.join('\n')).toContain(problem);
});

it('calls a schedule unverified while it is too new to have been made', async () => {
  const report = await verifyAfter((tx) => tx.schedule.deleteMany());
  expect([report.result, statusesIn(report)[0]]).toEqual(['unverified', 'not_applicable']);
});
