import { startPagedSource } from '@countersign/test/harness/paged-source';
import { watching, watchOver } from '@countersign/test/harness/watching';
import { Watch } from '@countersign/workflows/protocol/watch';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { pause, resume } from '../../pause/change-pause';
import { judgeRound } from '../judge/judge-round';
import { pushToWatch } from '../push-to-watch';
import { acknowledgeObject } from '../tend-object';
import { getChunks, putChunks } from './chunks';
import { decideRound } from './decide-round';
import { judgeEvidence } from './judge-evidence';
import { openRound } from './open-round';
import { readClosing, readInputs } from './read-ledgers';
import { tendRounds } from './tend-rounds';

const address = { project: 'default', name: 'risks' };
const record = { object: 'row.id' };
const pushed = { name: 'events', push: true, record };

afterEach(() => void vi.useRealTimers());

async function overFile(csv: string, more = {}) {
  const bench = await watching();
  const watch = watchOver(
    [{ name: 'list', file: await bench.file('list.csv', csv), record }],
    more,
  );
  await bench.apply(watch);
  return { ...bench, watch };
}

describe('a source that fails', () => {
  it('is named, and its window is collected later with nothing lost or told twice', async () => {
    const [{ apply, round, told, receiver }, source] = [await watching(), await startPagedSource()];
    onTestFinished(source.stop);
    const http = {
      url: `${source.url}?since=\${{ window.from }}`,
      items: 'body.items',
      next: 'body.next',
    };
    const vendor = { name: 'vendor', http, record: { ...record, time: 'row.added' } };
    await apply(watchOver([vendor]));
    const first = await round();
    expect(first).toMatchObject({ coverage: 'verified', conclusion: 'clear' });

    source.add({ id: 'a', risk: 0.6 }, { id: 'b', risk: 0.1 }, { id: 'c', risk: 0.95 });
    const faults = { slow: 'timeout', down: 'down', cut: 'cut_short', page: 'missing_page' };
    for (const [fault, code] of Object.entries(faults)) {
      await apply(watchOver([{ ...vendor, ...(fault === 'slow' && { timeout: '1s' }) }]));
      source.fault = fault;
      const failed = await round();
      expect(failed, fault).toMatchObject({ coverage: 'unverified', missing: ['vendor'] });
      expect(failed.conclusion).not.toBe('clear');
      expect(failed.sources[0]).toMatchObject({
        shortcoming: { code },
        window: { from: first.at },
      });
    }
    source.fault = null;
    expect(await round()).toMatchObject({ coverage: 'verified', records: 3 });
    expect(await round()).toMatchObject({ coverage: 'verified', records: 0 });

    expect(told()).toEqual(['a', 'c']);
    const alarms = receiver.events().filter(({ type }) => type === 'watch.alarm');
    expect(alarms.map(({ data }) => data.text)).toEqual([
      expect.stringContaining('unverified for 3 Rounds'),
      expect.stringContaining('verified again'),
    ]);
  });
});

it('is not clear while pushed rows could not be read, and keeps them', async () => {
  const { db, admin, apply, stages, show, round, told } = await watching();
  await apply(watchOver([pushed]));
  const { round: id } = await pushToWatch(admin, { ...address, rows: [{ id: 'a', risk: 0.6 }] });
  await openRound(db, id);
  await stages.decide(id);
  await stages.close(id);

  expect(await show(id)).toMatchObject({ conclusion: 'unknown', missing: ['events'] });
  await round();
  expect(told()).toEqual(['a']);
});

it('ends a Round whose Watch was deleted, however often it is opened', async () => {
  const { db, ask } = await overFile('id,risk\na,0.6\n');
  const id = await ask();
  await db.definition.deleteMany({ where: { kind: 'watch' } });
  expect([await openRound(db, id), await openRound(db, id)]).toEqual([null, null]);
});

describe('resuming', () => {
  it('gives one closing and one report when every stage runs twice, and replays alike', async () => {
    const { db, ask, stages, show, told } = await overFile('id,risk\na,0.6\nb,0.2\n');
    const id = await ask();
    for (const stage of Object.values(stages)) await Promise.all([stage(id), stage(id)]);
    for (const stage of Object.values(stages)) await stage(id);

    expect(told()).toEqual(['a']);
    const row = await db.round.findUniqueOrThrow({ where: { id } });
    const ledger = await db.ledgerEntry.findMany({
      where: { chain: row.watchId },
      orderBy: { sequence: 'asc' },
    });
    const closing = await readClosing(db, row);
    expect(ledger.map(({ content }) => content)).toEqual([
      closing.evidence,
      closing.decisions,
      row.closing,
    ]);
    const { decisions } = await show(id);
    for (const _ of [1, 2, 3])
      expect(judgeRound(await readInputs(db, closing)).decisions).toEqual(decisions);
  });

  it.each([
    ['fingerprint', `UPDATE "Round" SET state = jsonb_set(state, '{lastPush}', '7')`],
    [
      'watermarks',
      `UPDATE "Watch" SET state = jsonb_set(state, '{watermarks,list}', '{"through":"2020-01-01T00:00:00.000Z","newest":null}')`,
    ],
  ])('sets aside what it collected when it finds its %s changed', async (word, damage) => {
    const { db, ask, stages, finish, round, told } = await overFile('id,risk\na,0.6\n');
    const id = await ask();
    await stages.collect(id);
    await db.$executeRawUnsafe(damage);

    expect(await finish(id)).toMatchObject({
      conclusion: 'unknown',
      missing: ['list'],
      reason: expect.stringContaining(word),
    });
    expect(told()).toEqual([]);
    await round();
    expect(told()).toEqual(['a']);
  });

  it('judges again if someone acknowledges an object meanwhile', async () => {
    const rows = Array.from({ length: 20_001 }, () => ({ id: 'a', risk: 0.6 }));
    const { db, admin, apply, stages, finish } = await watching();
    await apply(watchOver([pushed]));
    await finish((await pushToWatch(admin, { ...address, rows: rows.slice(0, 1) })).round);
    await pushToWatch(admin, { ...address, rows });
    const { id } = await db.round.findFirstOrThrow({ where: { stage: 'queued' } });
    await stages.collect(id);
    const judgeApart = async (hearing) => {
      await acknowledgeObject(admin, { ...address, object: 'a' });
      return judgeEvidence(db, hearing);
    };
    await decideRound({ db, judgeApart }, { roundId: id, failure: null });

    expect((await finish(id)).decisions).toMatchObject([{ reason: 'acknowledged' }]);
  });
});

describe('reading back', () => {
  it('owes a report until it is delivered, and never sends a second', async () => {
    const { round, receiver, later } = await overFile('id,risk\na,0.6\n');
    receiver.answers.push(410, 500);
    const refused = await round();
    expect(refused.executions).toMatchObject([
      { status: 'unverified', detail: expect.stringContaining('410') },
    ]);
    expect((await round()).decisions).toMatchObject([{ chosen: 'report', reason: 'retry' }]);
    await later();

    expect(await round()).toMatchObject({
      executions: [],
      decisions: [{ reason: 'already_reported' }],
    });
    expect(receiver.requests).toHaveLength(3);
    expect(new Set(receiver.requests.map(({ id }) => id)).size).toBe(1);
  });

  it('starts a Playbook once for an object', async () => {
    const { db, apply, file, round } = await watching();
    const act = { urgent: { playbook: 'mend', with: { what: `\${{ record.object }}` } } };
    await apply(
      { kind: 'agent', name: 'a', adapter: 'command', command: ['true'] },
      {
        kind: 'playbook',
        name: 'mend',
        inputs: { what: 'string' },
        goal: { title: `Mend \${{ inputs.what }}` },
      },
      watchOver([{ name: 'list', file: await file('list.csv', 'id,risk\n$(x),0.95\n'), record }], {
        act,
      }),
    );
    const { executions } = await round();
    await round();

    const goals = await db.goal.findMany();
    expect(goals).toMatchObject([{ title: 'Mend $(x)' }]);
    expect(executions).toMatchObject([{ status: 'confirmed', goal: goals[0].id }]);
  });
});

it('reports a red line at night, and asks for the Round that sends the digest', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2100-03-01T23:00:00Z') });
  const { db, admin, apply, finish, receiver } = await watching();
  const always = [{ when: 'record.data.fire == true', level: 'urgent' }];
  await apply(watchOver([pushed], { always, attention: { perDay: 0, quiet: '22:00-07:00' } }));
  const rows = [
    { id: 'hall', risk: 0, fire: true },
    { id: 'door', risk: 0.6 },
  ];
  const night = await finish((await pushToWatch(admin, { ...address, rows })).round);
  expect(night).toMatchObject({ deferred: 1, chosen: { escalate: 1 } });
  await tendRounds(db);
  expect(await db.round.count()).toBe(1);

  vi.setSystemTime('2100-03-02T07:00:01Z');
  await tendRounds(db);
  await finish((await db.round.findFirstOrThrow({ where: { stage: 'queued' } })).id);

  expect(receiver.requests.map(({ body }) => JSON.parse(body))).toMatchObject([
    {
      type: 'watch.reported',
      data: { watch: 'risks', round: night.id, items: [{ object: 'hall', level: 'urgent' }] },
    },
    { type: 'watch.digest', data: { items: [{ object: 'door', level: 'notice' }] } },
  ]);
  expect(await db.watch.findFirst()).toMatchObject({ dueAt: null });
});

it('takes each push once, keeps it through a pause, and holds one Round at a time', async () => {
  const { db, admin, apply, stages, finish, told } = await watching();
  await apply(watchOver([pushed]));
  const push = (id, key = id) => pushToWatch(admin, { ...address, key, rows: [{ id, risk: 0.6 }] });
  const first = await push('a\u0000\ud800');
  await stages.collect(first.round);
  const [second, third] = [await push('b'), await push('c')];
  expect(await push('other', 'b')).toEqual({ ...second, duplicate: true });
  expect(third.round).toBe(second.round);
  expect(await openRound(db, second.round)).toBeNull();
  await finish(first.round);

  await pause(admin, { scope: 'watch:risks', project: 'default', reason: '' });
  expect(await openRound(db, second.round)).toBeNull();
  await resume(admin, { scope: 'watch:risks', project: 'default' });
  expect(await finish(second.round)).toMatchObject({ number: 2, records: 2 });
  expect(told()).toEqual(['a\uFFFD\uFFFD', 'b', 'c']);
  const base64 = Buffer.from('[{"id": "d"').toString('base64');
  await expect(pushToWatch(admin, { ...address, base64 })).rejects.toThrow('Nothing was taken');
});

it('shows what a draft would decide, and changes nothing', async () => {
  const { db, watch, round, told } = await overFile('id,risk\na,0.3\n');
  await round();
  const stored = () =>
    Promise.all(
      [db.watch, db.watchObject, db.ledgerEntry, db.delivery, db.definition].map((table) =>
        table.findMany(),
      ),
    );
  const before = await stored();
  const draft = Watch.parse({ ...watch, levels: { notice: 0.2, urgent: 0.9 } });

  const tried = await round({ dryRun: true, draft });

  expect(tried).toMatchObject({
    number: 0,
    decisions: [{ object: 'a', level: 'notice', chosen: 'report' }],
  });
  expect([await stored(), told()]).toEqual([before, []]);
});

it('reads any page of a long list', async () => {
  const { db } = await watching();
  const items = Array.from({ length: 4500 }, (_, at) => at);
  const chunks = await putChunks(db, items);
  for (const [offset, limit] of [
    [0, 3],
    [1999, 2],
    [2000, 2000],
    [4400, 500],
    [5000, 1],
  ]) {
    expect(await getChunks(db, chunks, z.number(), { offset, limit })).toEqual(
      items.slice(offset, offset + limit),
    );
  }
});
