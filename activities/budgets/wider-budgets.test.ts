import { readFile } from 'node:fs/promises';
import { define, queuedGoal } from '@countersign/test/harness/budgets';
import { freshDatabase } from '@countersign/test/harness/database';
import { WiderBudget } from '@countersign/workflows/protocol/wider-budget';
import fc from 'fast-check';
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { announce } from '../channels/announce';
import { withGoal } from '../goals/lock-goal';
import { sweepAlerts } from './alerts';
import { budgetLeft, chargeCalls } from './call-charges';
import { reserve, settle, settleAbandoned } from './reservations';
import { listBudgets, showDailySpend } from './show-budgets';
import { chargeTime } from './work-charges';

vi.mock('../channels/announce', { spy: true });

const { db, drop } = await freshDatabase();
afterAll(drop);

async function forgetSpending() {
  for (const table of ['reservation', 'spending', 'definition', 'budgetAlert']) {
    await db[table].deleteMany();
  }
}
beforeEach(async () => {
  await forgetSpending();
  vi.mocked(announce).mockClear();
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2027-03-10T12:00Z') });
});
afterEach(() => vi.useRealTimers());

const budget = (scope, limits) =>
  define(db, { kind: 'budget', name: scope.replace(':', '-'), scope, period: 'day', ...limits });
const readerOf = (project) => ({ db, actor: { roles: [{ project, role: 'viewer' }] } });
const told = () => vi.mocked(announce).mock.calls.map(([, notice]) => notice.type);

async function spender(agent = 'coder', goal = {}) {
  const turn = { status: 'running', attempt: 1, held: false };
  const goalId = await queuedGoal(db, { agent, turn, ...goal });
  /** A token costs a micro-dollar, and the call can be cut down to a quarter of its size. */
  const call = (tokens) =>
    reserve(db, {
      lease: { goalId, turn: 1, attempt: 1 },
      agent,
      model: 'small',
      ask: {
        input: { tokens: 0, rate: 1_000_000 },
        outputRate: 1_000_000,
        replies: 1,
        wantedOutputTokens: tokens,
        leastOutputTokens: Math.ceil(tokens / 4),
      },
    });
  const spend = async (tokens) => settle(db, await call(tokens), { status: 'estimated' });
  return { goalId, agent, project: goal.project ?? 'default', call, spend };
}

test('no order of reserving, settling and expiring passes a limit in any scope', async () => {
  const spenders = [
    await spender('coder', {
      limitPerAgent: { microUsd: 900, tokens: null, timeMs: null, turns: null },
    }),
    await spender('coder'),
    await spender('writer', { limitMicroUsd: 1200n }),
    await spender('coder', { project: 'web' }),
  ];
  const who = fc.nat(spenders.length - 1);
  const step = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({
        reserve: fc.array(fc.tuple(who, fc.integer({ min: 1, max: 700 })), {
          minLength: 1,
          maxLength: 3,
        }),
      }),
    },
    { weight: 3, arbitrary: fc.record({ settle: fc.nat(), percent: fc.nat(100) }) },
    { weight: 1, arbitrary: fc.record({ expire: who }) },
  );
  const limit = fc.integer({ min: 300, max: 2500 });
  const steps = fc.array(step, { minLength: 8, maxLength: 14 });
  const seen = new Set();

  const property = fc.asyncProperty(
    limit,
    limit,
    limit,
    steps,
    async (all, project, agent, steps) => {
      await forgetSpending();
      await budget('organization', { usd: all / 1e6 });
      await budget('project:default', { tokens: project });
      await budget('agent:coder', { usd: agent / 1e6, period: 'month' });
      const scopes = [
        { limit: all, holds: () => true },
        { limit: project, holds: (by) => by.project === 'default' },
        { limit: agent, holds: (by) => by.project === 'default' && by.agent === 'coder' },
        { limit: 900, holds: (by) => by === spenders[0] },
        { limit: 1200, holds: (by) => by === spenders[2] },
      ];
      const calls = [];
      const sum = ({ holds }, open) =>
        calls
          .filter((call) => holds(call.by) && call.open === open)
          .reduce((total, call) => total + call.amount, 0);

      async function ask([index, tokens]) {
        const by = spenders[index];
        const result = await by.call(tokens);
        seen.add(result.kind);
        const least = Math.ceil(tokens / 4);
        const unpayable = scopes.some((s) => s.holds(by) && s.limit - sum(s, false) < least);
        expect(result.kind === 'refuse').toBe(unpayable);
        if (result.kind === 'grant')
          calls.push({ by, result, open: true, amount: result.reserve.tokens });
        return { by, tokens, kind: result.kind };
      }

      for (const step of steps) {
        if (step.reserve) {
          for (const { by, tokens, kind } of await Promise.all(step.reserve.map(ask))) {
            const inTheWay = (s) =>
              s.holds(by) && sum(s, true) > 0 && sum(s, true) + sum(s, false) + tokens > s.limit;
            if (kind === 'wait') expect(scopes.some(inTheWay)).toBe(true);
          }
        } else if ('expire' in step) {
          const { goalId } = spenders[step.expire];
          await withGoal(db, goalId, (tx) => settleAbandoned(tx, { goalId }));
          for (const call of calls) if (call.by.goalId === goalId) call.open = false;
        } else if (calls.length > 0) {
          const call = calls[step.settle % calls.length];
          const tokens = Math.floor((call.amount * step.percent) / 100);
          await settle(db, call.result, { status: 'settled', cost: { microUsd: tokens, tokens } });
          if (call.open) Object.assign(call, { open: false, amount: tokens });
        }
        for (const s of scopes) expect(sum(s, true) + sum(s, false)).toBeLessThanOrEqual(s.limit);
      }
      const listed = await listBudgets(readerOf('*'));
      expect(listed.map(({ spent, reserved }) => [spent.microUsd, reserved.microUsd])).toEqual(
        scopes.slice(0, 3).map((scope) => [sum(scope, false), sum(scope, true)]),
      );
    },
  );
  await fc.assert(property, { seed: 20_273, numRuns: 10, endOnFailure: true });
  expect([...seen].sort()).toEqual(['grant', 'refuse', 'wait']);
});

test('of nine Goals that reserve at once, only those that fit are granted', async () => {
  await budget('organization', { tokens: 300 });
  const spenders = await Promise.all(Array.from({ length: 9 }, () => spender()));
  const results = await Promise.all(spenders.map(({ call }) => call(100)));
  expect(results.filter(({ kind }) => kind === 'grant')).toHaveLength(3);
  expect(results.filter(({ kind }) => kind === 'wait')).toHaveLength(6);
});

test("no call waits for a silent worker's reservation", async () => {
  await budget('organization', { tokens: 1000 });
  const [dead, alive] = [await spender(), await spender()];
  await dead.call(600);
  await db.turn.updateMany({ where: { goalId: dead.goalId }, data: { heartbeatAt: new Date() } });
  expect(await alive.call(600)).toEqual({ kind: 'wait' });
  vi.setSystemTime(Date.now() + 11_000);
  expect(await alive.call(600)).toMatchObject({ kind: 'grant', outputTokens: 400 });
});

test('a budget counts what was spent before it, and a call stays in the day that reserved it', async () => {
  await define(db, { kind: 'settings', timezone: 'Asia/Tokyo' });
  const { call, spend } = await spender();
  await spend(900);
  const late = await call(100);
  await budget('project:default', { tokens: 1000 });
  expect(await call(100)).toEqual({ kind: 'wait' });
  expect((await call(1000)).shortfall.scope).toEqual({
    name: 'project:default',
    text: 'The budget "project-default" of the project "default" has too little left of its 1,000 tokens a day. It renews on 11 Mar 2027 (Asia/Tokyo).',
  });

  vi.setSystemTime(new Date('2027-03-10T15:00Z'));
  await settle(db, late, { status: 'estimated' });
  expect(await call(1000)).toMatchObject({ kind: 'grant', outputTokens: 1000 });
  expect((await showDailySpend(readerOf('default'), 2)).days).toMatchObject([
    { date: '2027-03-10', tokens: 1000 },
    { date: '2027-03-11', tokens: 0 },
  ]);
  expect((await showDailySpend(readerOf('web'), 2)).days[0].tokens).toBe(0);
  expect(await listBudgets(readerOf('web'))).toEqual([]);
});

test('an upgrade counts the calls that were made before there were wider budgets', async () => {
  const { spend } = await spender();
  await spend(300);
  await spend(400);
  await db.spending.deleteMany();
  const backfill = new URL('../../prisma/migrations/0005_budgets/migration.sql', import.meta.url);
  await db.$executeRawUnsafe(await readFile(backfill, 'utf8'));
  await budget('agent:coder', { tokens: 1000 });
  expect(await listBudgets(readerOf('default'))).toMatchObject([{ spent: { tokens: 700 } }]);
});

test('80% and 100% are each told once a period, and again for a changed limit', async () => {
  await budget('organization', { tokens: 1000 });
  const { call, spend } = await spender();
  await spend(799);
  expect(told()).toEqual([]);
  for (const tokens of [1, 100, 100]) await spend(tokens);
  await call(100);
  await sweepAlerts(db);
  expect(told()).toEqual(['budget.warning', 'budget.exhausted']);

  vi.setSystemTime(new Date('2027-03-11T00:00Z'));
  await spend(800);
  await budget('organization', { tokens: 500 });
  await sweepAlerts(db);
  expect(told().slice(2)).toEqual(['budget.warning', 'budget.exhausted']);
});

test("working time runs out across Goals, and checks are no agent's time", async () => {
  await budget('agent:coder', { time: '3s' });
  const [first, second] = [await spender(), await spender()];
  const work = ({ goalId }, agent, ms) =>
    withGoal(db, goalId, (tx, goal) => chargeTime(tx, { goal, agent }, ms));
  expect(await work(first, '', 9000)).toBeNull();
  expect(await work(first, 'coder', 2000)).toBeNull();
  expect(await work(second, 'coder', 1000)).toMatchObject({
    dimension: 'time',
    scope: { name: 'agent:coder' },
  });
});

test.each([
  [{ scope: 'playbook:', usd: 1 }, 'playbook:NAME or watch:NAME'],
  [{ scope: 'team:web', usd: 1 }, 'Give organization, project:NAME, agent:NAME'],
  [{ scope: 'organization' }, 'Add a limit'],
])('refuses %o', (fields, message) => {
  const { error } = WiderBudget.safeParse({ kind: 'budget', name: 'b', period: 'day', ...fields });
  expect(error?.issues[0].message).toContain(message);
});

test('capability calls are charged in every scope, all of a plan or none of it', async () => {
  await budget('organization', { calls: 10 });
  const [first, second] = [await spender('coder', { limitCalls: 4 }), await spender('writer')];
  const charge = ({ goalId, agent }, calls) =>
    chargeCalls(db, { lease: { goalId, turn: 1, attempt: 1 }, agent }, calls);

  expect(await charge(first, 3)).toBeNull();
  expect(await charge(first, 2)).toEqual({ dimension: 'calls', needed: 2 });
  expect((await budgetLeft(db, first.goalId)).calls).toBe(1);

  const refusals = await Promise.all(Array.from({ length: 9 }, () => charge(second, 1)));
  expect(refusals.filter(Boolean).map(({ scope }) => scope.name)).toEqual([
    'organization',
    'organization',
  ]);
});
