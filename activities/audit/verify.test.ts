import { generateKeyPairSync } from 'node:crypto';
import { exportedLines, problemsIn } from '@countersign/test/harness/audit';
import { freshDatabase, type TestDatabase } from '@countersign/test/harness/database';
import { callerWith, goalAtGate, signer } from '@countersign/test/harness/goal-at-gate';
import { Submission } from '@countersign/workflows/protocol/goal';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { closeRun } from '../goals/close-run';
import { submitGoal } from '../goals/submit-goal';
import { digestOf } from '../ledger/digest';
import { signerOf } from '../ledger/signing-key';
import type { Caller } from '../people/actor';
import { signCheckpoint } from './checkpoint';
import { verifyExport } from './verify-export';
import { verifyLive } from './verify-live';

const key = signer.publicPem;
const goals = { first: '', second: '', open: '', newest: '' };
let database: TestDatabase;
let owner: Caller;
let records: Record<string, unknown>[];

const exported = async (filter = {}) =>
  (await exportedLines(owner, filter)).map((line) => JSON.parse(line));

beforeAll(async () => {
  database = await freshDatabase();
  const { db } = database;
  await db.signingKey.create({ data: { id: signer.keyId, publicPem: key } });
  for (const name of ['first', 'second', 'open']) {
    const { goalId, vote, dependencies } = await goalAtGate(db);
    goals[name] = goalId;
    if (name !== 'open') {
      await vote('reject');
      const ending = { outcome: 'rejected', reason: 'No.' };
      await closeRun(dependencies, { goalId, run: 0, ending });
    }
    await signCheckpoint(db, signer);
  }
  owner = await callerWith(db, 'admin', '*');
  goals.newest = await submitGoal(owner, Submission.parse({ kind: 'goal', title: 'Newest' }));
  records = await exported();
});
afterAll(() => database.drop());

const named = (text) => text.replace(/\$(\w+)/g, (_, name) => goals[name]);

/** Tampers as a superuser with the triggers off, verifies what that leaves, and takes it back. */
async function verifyAfter(statements, trusted = {}) {
  let report = null;
  const undone = database.db.$transaction(async (tx) => {
    await tx.$executeRawUnsafe('SET LOCAL session_replication_role = replica');
    for (const statement of statements) await tx.$executeRawUnsafe(named(statement));
    report = await verifyLive(
      { ...owner, db: { $transaction: (read) => read(tx) } },
      { key, ...trusted },
    );
    throw new Error('Undone');
  });
  await expect(undone).rejects.toThrow('Undone');
  return report;
}

const row = (goal, sequence) => `chain = '$${goal}' AND sequence = ${sequence}`;
const removeGoal = (goal) => [
  `DELETE FROM "LedgerEntry" WHERE chain = '$${goal}'`,
  `DELETE FROM "Receipt" WHERE "goalId" = '$${goal}'`,
  `DELETE FROM "Gate" WHERE "goalId" = '$${goal}'`,
  `DELETE FROM "Goal" WHERE id = '$${goal}'`,
];

describe('a live ledger', () => {
  it.each([
    [
      'a changed row',
      [`UPDATE "LedgerEntry" SET actor = 'x' WHERE ${row('first', 2)}`],
      'Row 2 of $first was changed',
    ],
    [
      'a removed row',
      [`DELETE FROM "LedgerEntry" WHERE ${row('open', 3)}`],
      'Row 3 of $open was removed',
    ],
    [
      'reordered rows',
      [2, 3, 99].map(
        (from, step) =>
          `UPDATE "LedgerEntry" SET sequence = ${[99, 2, 3][step]} WHERE ${row('first', from)}`,
      ),
      'Row 2 of $first was reordered',
    ],
    [
      'changed content',
      [
        `UPDATE "Blob" SET bytes = '{}' WHERE digest = (SELECT content FROM "LedgerEntry" WHERE ${row('open', 1)})`,
      ],
      'Row 1 of $open has content that was changed',
    ],
    [
      'a cut-off tail',
      [`DELETE FROM "LedgerEntry" WHERE chain = '$open' AND sequence > 3`],
      'The end of $open was cut off: it stops at row 3',
    ],
    [
      'a row kept out of exports',
      [`UPDATE "LedgerEntry" SET position = 0 WHERE ${row('open', 1)}`],
      'holds 1 row at a position',
    ],
    ['a removed Goal', removeGoal('first'), 'Receipt 2 stands where 1 should'],
    [
      'the removal of the Goal with the last Receipt',
      removeGoal('second'),
      'All of $second was removed: checkpoint 2',
    ],
    ['a removed open Goal', removeGoal('open'), 'All of $open was removed: checkpoint 3'],
    [
      'a Goal removed before any checkpoint',
      removeGoal('newest'),
      'All of $newest was removed: the queue',
    ],
    [
      'a removed checkpoint',
      [`DELETE FROM "LedgerEntry" WHERE chain = 'checkpoints' AND sequence = 3`],
      'Row 1 of $open is neither signed nor waiting',
    ],
    [
      'a removed last Receipt',
      ['DELETE FROM "Receipt" WHERE number = 2'],
      'of $second closes it, but its Receipt was removed',
    ],
    [
      "a Receipt's changed outcome",
      [`UPDATE "Receipt" SET outcome = 'adopted'`],
      'Receipt 1 was changed: its outcome',
    ],
    [
      "a Goal's removed row",
      [`DELETE FROM "Goal" WHERE id = '$open'`],
      'The Goal $open is in the ledger, but was removed',
    ],
    [
      'a gate approved by hand',
      [`UPDATE "Gate" SET status = 'approved' WHERE "goalId" = '$open'`],
      'its status is "approved", but "open" was recorded',
    ],
    [
      'a renamed definition',
      [`UPDATE "Definition" SET name = 'b'`],
      'The agent "b" of the project default is in the database, but not in the ledger',
    ],
  ])('fails on %s, and says which', async (_, statements, problem) => {
    const report = await verifyAfter(statements);
    expect(problemsIn(report)).toContain(named(problem));
    expect(report.result).toBe('fail');
  });

  it('tells a clean rollback only from a checkpoint that was kept elsewhere', async () => {
    const { checkpoint } = await verifyLive(owner, { key });
    const rollback = [
      ...removeGoal('open'),
      ...removeGoal('newest'),
      'DELETE FROM "UnsignedLink"',
      `DELETE FROM "LedgerEntry" WHERE chain = 'checkpoints' AND sequence = 3`,
    ];
    expect((await verifyAfter(rollback)).result).toBe('pass');
    expect(problemsIn(await verifyAfter(rollback, { checkpoint: checkpoint.digest }))).toContain(
      'rolled back',
    );
  });

  it('passes only with a key of our own, once every row is signed', async () => {
    expect(await verifyLive(owner, { key })).toMatchObject({
      result: 'unverified',
      unverified: [expect.stringContaining('the newest 1 row')],
    });
    await signCheckpoint(database.db, signer);
    await signCheckpoint(database.db, signer);
    expect(await verifyLive(owner, { key })).toMatchObject({
      result: 'pass',
      checkpoint: { number: 4 },
      counts: { receipts: 2 },
    });
    expect(await verifyLive(owner, {})).toMatchObject({
      result: 'unverified',
      unverified: [expect.stringContaining('--key')],
    });
    const other = signerOf(generateKeyPairSync('ed25519').privateKey).publicPem;
    expect(problemsIn(await verifyLive(owner, { key: other }))).toContain(
      'no signature by this key',
    );
  });
});

describe('an export', () => {
  const verify = (edited) =>
    verifyExport(
      edited.map((record) => JSON.stringify(record)),
      { key },
    );
  const at = (goal, sequence) =>
    records.findIndex((each) => each.chain === goals[goal] && each.sequence === sequence);
  const swapped = (a, b) => records.with(a, records[b]).with(b, records[a]);
  /** What a careful forger does: all that needs no private key. */
  const resummed = (edited) =>
    edited.map(({ checksum: _, ...record }, index) => {
      const numbered = { ...record, line: index + 1 };
      return { ...numbered, checksum: digestOf(numbered) };
    });
  const rewritten = (goal) => {
    let previous = null;
    return records.map((record) => {
      if (record.chain !== goals[goal]) return record;
      const { version, chain, sequence, at, type, content } = record;
      const link = { version, chain, sequence, at, type, actor: 'someone', content, previous };
      previous = digestOf(link);
      return { ...record, ...link, digest: previous };
    });
  };

  it('passes as it was written', async () => {
    const report = await verify(await exported());
    expect(report).toMatchObject({ result: 'pass', counts: { receipts: 2 } });
    expect(report.checks.filter(({ status }) => status !== 'pass')).toMatchObject(
      ['declared', 'schedules', 'sources', 'ledgers', 'closings', 'decisions'].map((name) => ({
        name,
        status: 'not_applicable',
      })),
    );
  });

  it.each([
    [
      'a changed sentence',
      () => records.with(3, { ...records[3], what: 'Nothing' }),
      'Line 4 was changed',
    ],
    ['a removed line', () => records.toSpliced(3, 1), 'Line 4 holds record 5'],
    ['a cut-off file', () => records.slice(0, -1), 'The file was cut off'],
    ['a missing first line', () => records.slice(1), 'The first line is missing'],
    [
      'changed content',
      () => resummed(records.with(at('first', 1), { ...records[at('first', 1)], data: {} })),
      'Row 1 of $first has content that was changed',
    ],
    [
      'a removed row',
      () => resummed(records.toSpliced(at('first', 2), 1)),
      'Row 2 of $first was removed',
    ],
    [
      'reordered rows',
      () => resummed(swapped(at('open', 2), at('open', 3))),
      'Row 2 of $open was reordered',
    ],
    [
      'a removed open Goal',
      () => resummed(records.filter(({ chain }) => chain !== goals.open)),
      'All of $open was removed',
    ],
    [
      'a removed closed Goal',
      () => resummed(records.filter(({ chain }) => chain !== goals.second)),
      'The Goal $second was removed, but Receipt 2',
    ],
    [
      'a closed chain written anew',
      () => resummed(rewritten('first')),
      'The chain of $first is not the one that Receipt 1 signed',
    ],
    [
      'an open chain written anew',
      () => resummed(rewritten('open')),
      'of $open is not as checkpoint 3 has it',
    ],
  ])('fails on %s, and says which', async (_, edit, problem) => {
    const report = await verify(edit());
    expect(problemsIn(report)).toContain(named(problem));
    expect(report.result).toBe('fail');
  });

  it('is unverified when it is filtered', async () => {
    const report = await verify(await exported({ type: 'gate' }));
    expect(report).toMatchObject({
      result: 'unverified',
      unverified: [expect.stringContaining('filtered')],
    });
    expect(report.checks.find(({ name }) => name === 'receipts').status).toBe('not_applicable');
  });

  it('is told from other files', async () => {
    await expect(verifyExport(['at,who', ''], {})).rejects.toThrow('not an audit export');
  });
});
