import { freshDatabase, type TestDatabase } from '@countersign/test/harness/database';
import { callerWith, goalAtGate, signer } from '@countersign/test/harness/goal-at-gate';
import { until } from '@countersign/test/harness/until';
import { Submission } from '@countersign/workflows/protocol/goal';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { submitGoal } from '../goals/submit-goal';
import { lockAdminChain, recordAdminAct } from '../ledger/chain';
import type { Caller } from '../people/actor';
import { csvOf } from './export-text';
import { exportTrail } from './export-trail';
import { listTrail } from './list-trail';

let database: TestDatabase;
let owner: Caller;
let admin: Caller;

const act = (type, content, db = database.db) =>
  recordAdminAct(db, { type, actor: owner.actor.person.id, content: { version: 1, ...content } });

async function textOf(caller, query = {}, between = async () => {}) {
  let [text, cursor] = ['', undefined];
  do {
    const piece = await exportTrail(caller, { format: 'jsonl', ...query, cursor });
    [text, cursor] = [text + piece.text, piece.next];
    await between();
  } while (cursor);
  return text;
}

async function rowsOf(...args) {
  const lines = (await textOf(...args)).trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line)).filter(({ record }) => record === 'row');
}

beforeAll(async () => {
  database = await freshDatabase();
  await database.db.signingKey.create({ data: { id: signer.keyId, publicPem: signer.publicPem } });
  ({ admin } = await goalAtGate(database.db));
  owner = await callerWith(database.db, 'admin', '*');
  await act('thing.madeUp', { project: 'other', kind: 'thing', name: 'theirs\u202e' });
  await act('user.added', { project: '*', person: { email: 'ada@example.com' }, role: 'admin' });
  await act('definition.applied', { project: 'default', kind: 'settings', name: 'settings' });
});
afterAll(() => database.drop());

it('says who did what, for acts of any type', async () => {
  const who = owner.actor.person.email;
  expect(await rowsOf(owner, { actor: who.toUpperCase() })).toMatchObject([
    {
      who,
      what: 'Thing made up: thing "theirs<U+202E>"',
      project: 'other',
      data: { name: 'theirs\u202e' },
    },
    { who, what: 'User added: ada@example.com, as admin', project: null },
    { who, type: 'definition.applied', project: null },
  ]);
  expect(await textOf(owner)).not.toContain('\u202e');
  expect(await rowsOf(owner, { type: 'goal.submitted' })).toMatchObject([
    { who: admin.actor.person.email, what: 'Submitted by admin', title: 'Count' },
  ]);
});

it("shows a project's admin that project alone", async () => {
  const changes = [
    { before: null, after: { kind: 'settings', publicUrl: 'https://planted.example' } },
  ];
  await act('gate.opened', { project: 'default', request: { changes } });
  expect(await textOf(admin)).not.toContain('planted');
  expect(new Set((await rowsOf(admin)).map(({ project }) => project))).toEqual(
    new Set(['default']),
  );
  await expect(textOf(admin, { project: 'other' })).rejects.toMatchObject({ code: 'forbidden' });
});

it('splits at a time with no row lost or doubled', async () => {
  const all = await rowsOf(owner);
  const { at } = all[3];
  const later = await rowsOf(owner, { since: at });
  expect(later.every((row) => row.at >= at)).toBe(true);
  expect([...(await rowsOf(owner, { until: at })), ...later].map(({ digest }) => digest)).toEqual(
    all.map(({ digest }) => digest),
  );
});

it('pages the trail, newest first', async () => {
  const seen = [];
  for (let before: number | null | undefined; before !== null; ) {
    const { rows, next } = await listTrail(admin, { limit: 2, before });
    seen.push(...rows.map(({ digest }) => digest));
    before = next;
  }
  expect(seen).toEqual((await rowsOf(admin)).map(({ digest }) => digest).reverse());
});

it('keeps a cell that would be a formula as text', async () => {
  await submitGoal(admin, Submission.parse({ kind: 'goal', title: '=1+1' }));
  const csv = await textOf(owner, { format: 'csv' });
  expect(csv.match(/^at,who,what,/gm)).toHaveLength(1);
  expect(csv).toContain(",'=1+1,");
  for (const start of ['=', '+', '-', '@', '\t', '\r']) {
    const text = csvOf([{ record: 'row', at: `${start}x`, who: '', data: null }]);
    expect(text.replace(/^"/, '').slice(0, 3)).toBe(`'${start}x`);
  }
});

it('is of one moment, in pieces of bounded size', async () => {
  for (const letter of 'abc') await act('big.noted', { text: letter.repeat(3_000_000) });
  let pieces = 0;
  const rows = await rowsOf(owner, {}, async () => {
    pieces += 1;
    await act('late.noted', {});
  });
  expect(rows.slice(-3).map(({ type }) => type)).toEqual(Array(3).fill('big.noted'));
  expect(pieces).toBe(5);
});

it('waits for a row that has its place but is not yet committed', async () => {
  let rows = null;
  await database.db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    await act('slow.noted', {}, tx);
    rows = rowsOf(owner, { type: 'slow' });
    await until('the export to wait', async () => {
      const waiting =
        await tx.$queryRaw`SELECT 1 FROM pg_locks WHERE NOT granted AND mode = 'ShareLock' AND relation = '"LedgerEntry"'::regclass`;
      return waiting.length > 0;
    });
  });
  expect(await rows).toHaveLength(1);
});
