import { openAdoptions } from '@countersign/test/harness/adopting';
import { callerWith, define } from '@countersign/test/harness/goal-at-gate';
import { makeRepository } from '@countersign/test/harness/repository';
import { Submission } from '@countersign/workflows/protocol/goal';
import { afterAll, expect, test } from 'vitest';
import { pause } from '../pause/change-pause';
import { forecastGoal } from './forecast';
import { createForecaster } from './forecaster';
import { freeze } from './freeze';
import { listGoals } from './list-goals';
import { readGoalDraft } from './read-goal-draft';
import { showGuide } from './show-guide';
import { submitGoal } from './submit-goal';

// Each test goes on from what those before it left.

const bench = await openAdoptions({ SET_KEY: 'a-key-that-is-set' });
afterAll(bench.close);
const { db, dependencies } = bench;
const admin = await callerWith(db, 'admin', '*');
const operator = await callerWith(db, 'operator');
const repository = await makeRepository({ 'a.txt': 'a' });
afterAll(repository.remove);
const git = repository.path;
const patience = { unclaimedMs: 60_000, longestMs: 60_000 };

const goalOf = (fields) => Submission.parse({ kind: 'goal', title: 'Try', agent: 'a', ...fields });

async function forecast(fields, caller = admin) {
  const chore = createForecaster(dependencies);
  let turn = Promise.resolve();
  const worker = setInterval(() => {
    turn = turn.then(chore);
  }, 50);
  try {
    return await forecastGoal(caller, goalOf(fields), patience);
  } finally {
    clearInterval(worker);
    await turn;
  }
}

const those = (status, { findings }) => findings.filter((each) => each.status === status);

test("a Goal that is ready is told its commit and Fit's choice, and nothing of it is kept", async () => {
  const done = { checks: [{ run: 'sh a.txt' }] };
  const found = await forecast({ agent: undefined, workspace: { git }, done });
  expect(found.verdict).toBe('ready');
  expect(those('passed', found).map(({ topic }) => topic)).toEqual([
    'repository',
    'agent',
    'checks',
    'adoption',
    'budget',
    'policy',
  ]);
  expect(found.findings[0].message).toContain(
    `main at ${(await repository.git('rev-parse', 'HEAD')).slice(0, 12)}`,
  );
  expect(found.shortlist.lineups[0].chosen.map(({ agent }) => agent)).toEqual(['a']);
  expect([await db.goal.count(), await db.packInspection.count()]).toEqual([0, 0]);
  const refs =
    'for mirror in $(find . -name HEAD); do git -C "${mirror%HEAD}" for-each-ref refs/goals; done';
  expect(await bench.sh(dependencies.home.mirrors, refs)).toBe('');
});

test('every refusal is found at once, at its field, in the words of the freeze', async () => {
  const model = { kind: 'agent', adapter: 'model', model: 'm' };
  const provider = {
    kind: 'provider',
    api: 'openai',
    url: 'http://127.0.0.1:9',
    models: { m: { input: 900, output: 900 } },
  };
  await define(
    db,
    {
      ...provider,
      name: 'unset',
      key: { env: 'UNSET_KEY' },
      models: { m: { input: 0, output: 0 } },
    },
    { ...provider, name: 'set', key: { env: 'SET_KEY' } },
    { ...model, name: 'keyless', provider: 'unset', example: true },
    { ...model, name: 'dear', provider: 'set', example: true },
    {
      kind: 'agent',
      name: 'absent',
      adapter: 'command',
      command: ['no-such-agent'],
      example: true,
    },
  );
  const faults = {
    'workspace.ref': { workspace: { git, ref: 'nowhere' } },
    agent: { agent: 'absent' },
    fallback: { fallback: ['keyless'] },
    'budget.usd': { reviewer: 'dear', budget: { usd: 0.001 } },
    'done.checks[1].run': { done: { checks: [{ run: 'sh a.txt' }, { run: 'no-such-runner' }] } },
  };
  const found = await forecast(Object.assign({}, ...Object.values(faults)));
  expect(found.verdict).toBe('refused');
  expect(those('refused', found).map(({ field }) => field)).toEqual(Object.keys(faults));
  for (const { field, message } of those('refused', found)) {
    const id = await submitGoal(admin, goalOf(faults[field]));
    await expect(freeze(dependencies, id)).rejects.toThrow(message);
  }
});

test('a missing key does not hide a missing program', async () => {
  const command = ['no-such-agent'];
  await define(db, {
    kind: 'agent',
    name: 'bare',
    adapter: 'command',
    command,
    provider: 'unset',
    example: true,
  });
  expect(those('refused', await forecast({ agent: 'bare' })).map(({ message }) => message)).toEqual(
    [expect.stringContaining('UNSET_KEY'), expect.stringContaining('no-such-agent')],
  );
});

test('it takes the rights of submitting, and no worker hears of an unlisted repository', async () => {
  const goal = goalOf({ workspace: { git } });
  await expect(forecastGoal(await callerWith(db, 'viewer'), goal)).rejects.toThrow('operator role');
  expect(await forecastGoal(operator, goal)).toMatchObject({
    verdict: 'refused',
    findings: [{ field: 'workspace.git', message: expect.stringContaining('is not among those') }],
  });
  await define(db, { kind: 'settings', repositories: [git] });
  expect((await forecast({ workspace: { git } }, operator)).verdict).toBe('ready');
});

test('with no worker the verdict is unknown, and the errand is withdrawn', async () => {
  expect(await forecastGoal(admin, goalOf({}), { unclaimedMs: 0, longestMs: 0 })).toMatchObject({
    verdict: 'unknown',
    findings: [{ topic: 'worker', message: expect.stringContaining('No worker answered') }],
  });
  expect(await db.packInspection.count()).toBe(0);
});

test('a rule that denies refuses it; one that asks, a spent budget and a pause only warn', async () => {
  const rule = (name, effect) => ({
    name,
    effect,
    gates: ['submit'],
    when: `goal.domain == "${name}"`,
  });
  await define(
    db,
    { kind: 'policy', name: 'house', rules: [rule('never', 'deny'), rule('careful', 'ask')] },
    { kind: 'budget', name: 'none', scope: 'project:default', period: 'day', usd: 0 },
  );
  await pause(admin, { scope: 'agent:a', project: 'default', reason: 'Repairs' });
  expect(those('refused', await forecast({ domain: 'never' }))).toMatchObject([
    { topic: 'policy', message: expect.stringContaining('never') },
  ]);
  const found = await forecast({ domain: 'careful' });
  expect(found.verdict).toBe('ready');
  expect(those('warning', found).map(({ message }) => message)).toEqual(
    ['It has none', 'The budget "none"', '"careful"', 'Repairs'].map((text) =>
      expect.stringContaining(text),
    ),
  );
});

test('a typed Goal is read as a file is, but that it has no folder', () => {
  expect(
    readGoalDraft('kind: goal\ntitle: A\nworkspace: { git: "git@host:a/b" }').goal,
  ).toMatchObject({ title: 'A', budget: { usd: 5 } });
  expect(
    readGoalDraft(
      'kind: goal\ntitle: A\nworkspace:\n  git: ./here\nattach: [a.txt]\n---\nkind: settings',
    ),
  ).toMatchObject({
    goal: null,
    problems: [
      { line: 4, field: 'workspace.git' },
      { line: 5, field: 'attach' },
      { line: 7, field: 'kind' },
    ],
  });
});

test("the guide is done by a result of one's own, and not by the example or a failure", async () => {
  const example = await submitGoal(admin, goalOf({}), 'example');
  await db.goal.update({ where: { id: example }, data: { outcome: 'adopted' } });
  const id = await submitGoal(admin, goalOf({}));
  await db.goal.update({ where: { id }, data: { outcome: 'failed' } });
  expect(await showGuide(admin)).toEqual({
    done: false,
    example: { id: example, gate: null, ended: true },
    agent: { name: 'a', project: 'default' },
    goal: { id, gate: null, ended: true },
  });
  await db.goal.update({ where: { id }, data: { outcome: 'rejected' } });
  expect((await showGuide(admin)).done).toBe(true);
});

test('Goals are listed by outcome, agent, requester and project, within what may be read', async () => {
  const id = await submitGoal(operator, goalOf({}));
  await db.turn.create({ data: { goalId: id, number: 1, agent: 'a' } });
  await db.user.update({
    where: { id: operator.actor.person.id },
    data: { email: 'op@example.com' },
  });
  const list = async (filter, caller = admin) =>
    (await listGoals(caller, { offset: 0, limit: 50, ...filter })).map((goal) => goal.id);
  expect(await list({ agent: 'a', project: 'default' })).toEqual([id]);
  expect(await list({ requester: 'Op@example.com' })).toEqual([id]);
  expect(await list({ outcome: 'rejected' })).toHaveLength(1);
  expect(await list({ project: 'other' })).toEqual([]);
  expect(await list({ project: 'default' }, await callerWith(db, 'admin', 'other'))).toEqual([]);
});
