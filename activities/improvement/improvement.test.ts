import { callerWith, signer } from '@countersign/test/harness/goal-at-gate';
import { watching, watchOver } from '@countersign/test/harness/watching';
import { describe, expect, test } from 'vitest';
import { verifyLive } from '../audit/verify-live';
import { castVote } from '../gates/cast-vote';
import { showGate } from '../gates/show-gate';
import { findWatch } from '../watches/find-watch';
import { markObject } from '../watches/tend-object';
import { acceptSuggestion, dismissSuggestion } from './answer-suggestion';
import { listSuggestions } from './list-suggestions';

const address = { project: 'default', name: 'risks' };
const noisy = 'id,risk\nn1,0.52\nn2,0.55\nn3,0.58\ngood,0.7\nunmarked,0.56\n';
const agent = { kind: 'agent', name: 'smith', adapter: 'command', command: ['true'] };

function band(most: number) {
  const when = `change.parameters.all(p, p.path == "levels.notice" && p.after <= ${most})`;
  return {
    kind: 'policy',
    name: 'tuning',
    rules: [{ name: 'band', gates: ['change'], when, effect: 'allow' }],
  };
}

/** The Watch `risks` over a table, after one Round. */
async function improving(table: string, more = {}) {
  const bench = await watching();
  const { db, apply, file, round } = bench;
  const sources = [
    { name: 'items', file: await file('items.csv', table), record: { object: 'row.id' } },
  ];
  const watch = watchOver(sources, more);
  await apply(watch);
  await round();
  const [operator, approver] = [await callerWith(db, 'operator'), await callerWith(db, 'approver')];
  const list = () => listSuggestions(operator, { project: 'default', limit: 50 });
  async function mark(mark: string, ...objects: string[]) {
    for (const object of objects) await markObject(operator, { ...address, object, mark });
    return list();
  }
  return {
    ...{ ...bench, watch, operator, approver, list, mark },
    inForce: () => findWatch(db, address),
    async vote(id: string, verb = 'approve', caller = approver) {
      const { digest } = await showGate(caller, id);
      return castVote(caller, { id, digest, verb, comment: '' });
    },
    async expectVerified() {
      await db.signingKey.create({ data: { id: signer.keyId, publicPem: signer.publicPem } });
      const { checks } = await verifyLive(await callerWith(db, 'admin', '*'), {});
      expect(checks.flatMap(({ problems }) => problems)).toEqual([]);
    },
  };
}

describe('noise', () => {
  test('leads to a backtested threshold, which changes when a person signs', async () => {
    const { operator, mark, list, vote, inForce, round, file, expectVerified } =
      await improving(noisy);
    await mark('useful', 'good');
    expect(await mark('noise', 'n1', 'n2')).toEqual([]);
    const [{ id, remedy, summary }] = await mark('noise', 'n3');
    expect(remedy).toEqual({
      kind: 'parameter',
      parameters: [{ path: 'levels.notice', before: 0.5, after: 0.59 }],
      backtest: {
        ...{ rounds: 1, reportsBefore: 5, reportsAfter: 1 },
        ...{ noise: 3, noiseRemoved: 3, useful: 1, usefulLost: 0 },
        dropped: ['n1', 'n2', 'n3', 'unmarked'],
      },
    });
    expect(summary).toContain('5 reports before, 1 after');

    const { status, gate } = await acceptSuggestion(operator, { id });
    expect([status, (await inForce()).levels.notice]).toEqual(['waiting', 0.5]);
    expect((await acceptSuggestion(operator, { id })).gate).toEqual(gate);
    await expect(vote(gate.id, 'approve', operator)).rejects.toThrow();
    await vote(gate.id);
    expect((await inForce()).levels).toEqual({ notice: 0.59, urgent: 0.9 });

    await file('items.csv', `${noisy}n4,0.57\n`);
    expect((await round()).decisions.filter(({ chosen }) => chosen !== 'observe')).toEqual([]);
    expect(await list()).toMatchObject([{ id, status: 'accepted' }]);
    await expect(dismissSuggestion(operator, id)).rejects.toThrow('has been carried out');
    await expectVerified();
  });

  test('leads to another weight, if a threshold would lose what was useful', async () => {
    const score = {
      a: { weight: 1, value: 'record.data.a' },
      b: { weight: 1, value: 'record.data.b' },
    };
    const { mark } = await improving('id,a,b\nn1,1,0.2\nn2,1,0.2\nn3,1,0.2\ngood,0.2,0.9\n', {
      score,
    });
    await mark('useful', 'good');
    expect(await mark('noise', 'n1', 'n2', 'n3')).toMatchObject([
      {
        remedy: {
          parameters: [{ path: 'score.a.weight', after: 0.5 }],
          backtest: { noiseRemoved: 3, usefulLost: 0 },
        },
      },
    ]);
  });

  test('a policy may allow a parameter inside its band, and may deny one', async () => {
    const { operator, apply, mark, vote, inForce, expectVerified } = await improving(noisy);
    const [{ id }] = await mark('noise', 'n1', 'n2', 'n3');

    await apply(band(0.55));
    const outside = await acceptSuggestion(operator, { id });
    expect(outside.status).toBe('waiting');
    await vote(outside.gate.id, 'reject');

    const never = { name: 'never', gates: ['change'], when: 'change.suggested', effect: 'deny' };
    await apply({ ...band(1), rules: [never] });
    await expect(acceptSuggestion(operator, { id })).rejects.toThrow('Nothing was changed');
    expect((await inForce()).levels.notice).toBe(0.5);

    await apply(band(0.6));
    expect((await acceptSuggestion(operator, { id })).status).toBe('accepted');
    expect((await inForce()).levels.notice).toBe(0.59);
    await expectVerified();
  });

  test('a suggestion for an older Watch changes nothing, and a new one follows', async () => {
    const { operator, apply, watch, mark, list, vote, inForce, round } = await improving(noisy);
    const [{ id }] = await mark('noise', 'n1', 'n2', 'n3');
    const { gate } = await acceptSuggestion(operator, { id });
    await apply({ ...watch, attention: { perDay: 9 } });

    await expect(acceptSuggestion(operator, { id })).rejects.toThrow('is stale');
    await expect(vote(gate.id)).rejects.toThrow('superseded');
    expect(await inForce()).toMatchObject({ levels: { notice: 0.5 }, attention: { perDay: 9 } });
    await round();
    expect((await list()).map(({ status }) => status)).toEqual(['open', 'stale']);
  });

  test('one is withdrawn when what it would silence is marked useful, and a dismissed one stays away', async () => {
    const { operator, mark, list, round, vote } = await improving(noisy);
    const [{ id }] = await mark('noise', 'n1', 'n2', 'n3');
    const { gate } = await acceptSuggestion(operator, { id });
    const [milder, withdrawn] = await mark('useful', 'unmarked');
    expect([withdrawn.status, milder.remedy.parameters[0].after]).toEqual(['stale', 0.56]);
    await expect(vote(gate.id)).rejects.toThrow('has since been marked useful');

    const waiting = await acceptSuggestion(operator, milder);
    await dismissSuggestion(operator, milder.id);
    expect((await showGate(operator, waiting.gate.id)).status).toBe('cancelled');
    await mark('useful', 'good');
    await round();
    expect((await list()).map(({ status }) => status)).toEqual(['dismissed', 'stale']);
  });
});

test.each([
  ['rejected rows', 'id,risk\na,0.1\n,0.7\n', /converter.*"items"/, '0.7'],
  [
    'a missing dimension',
    'id,risk\na,0.1\nb,\n',
    /source for the dimension "risk"/,
    'record.data.risk',
  ],
])('%s in three Rounds lead to a Goal, which no rule can allow', async (_, table, title, quote) => {
  const { db, operator, apply, round, list, vote, inForce, expectVerified } =
    await improving(table);
  const before = await inForce();
  await round();
  expect(await list()).toEqual([]);
  await round();
  await round();
  const [suggestion, ...others] = await list();
  expect(others).toEqual([]);
  expect(suggestion.title).toMatch(title);
  expect(suggestion.remedy.brief).toContain(quote);
  await expect(acceptSuggestion(operator, { id: suggestion.id, agent: 'nobody' })).rejects.toThrow(
    'No Goal was started',
  );

  await apply(agent);
  await apply(band(1));
  const { status, gate } = await acceptSuggestion(operator, { id: suggestion.id, agent: 'smith' });
  expect([status, await db.goal.count()]).toEqual(['waiting', 0]);
  await vote(gate.id);
  expect(await list()).toMatchObject([
    { status: 'accepted', goal: { id: (await db.goal.findFirst()).id } },
  ]);
  expect(await inForce()).toEqual(before);
  await expectVerified();
});
