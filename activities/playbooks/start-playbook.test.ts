import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, define, goalAtGate, signer } from '@countersign/test/harness/goal-at-gate';
import { Definition } from '@countersign/workflows/protocol/definitions';
import { Facts } from '@countersign/workflows/protocol/policy';
import { verdictOf } from '@countersign/workflows/rules/verdict';
import { afterAll, expect, it } from 'vitest';
import { addSpending } from '../budgets/spending';
import { budgetsOver, standingsOf } from '../budgets/wider-budgets';
import { applyDefinitions, deleteDefinition } from '../definitions/change-definitions';
import { closeRun } from '../goals/close-run';
import { findGoal } from '../goals/lock-goal';
import { runAgain } from '../goals/run-again';
import { showGoal } from '../goals/show-goal';
import { pause, resume } from '../pause/change-pause';
import { isPaused, pauseOfPipeline } from '../pause/paused';
import { fireTrigger } from './fire-trigger';
import { LONGEST_QUEUE } from './overlap';
import { runPlaybook } from './run-playbook';
import { listRuns, showPlaybook } from './show-playbooks';
import { startPlaybook } from './start-playbook';
import { tendPlaybooks } from './tend-playbooks';

const { db, drop } = await freshDatabase();
afterAll(drop);
const project = 'default';
const admin = await callerWith(db, 'admin');
const webhook = { verify: 'github', secret: { env: 'HOOK' } };
await db.installation.create({ data: { id: 'site_test' } });
await define(
  db,
  { kind: 'agent', name: 'a', adapter: 'command', command: ['true'] },
  {
    kind: 'channel',
    name: 'ops',
    webhook: { url: 'http://127.0.0.1/hook', secret: { env: 'UNSET' } },
  },
);

const apply = (caller, ...documents) =>
  applyDefinitions(caller, {
    definitions: documents.map((it) => Definition.parse(it)),
    dryRun: false,
  });
const log = {
  warn({ err }) {
    throw err;
  },
};
const tend = () => tendPlaybooks({ db, log });
const end = (goalId, outcome = 'failed') =>
  closeRun(
    { db, signer, log },
    { goalId, run: 0, ending: { outcome, reason: 'Ended for the test.' } },
  );
const byWatch = (watch) => ({ kind: 'watch', watch, object: 'o', round: 'r' });

let count = 0;
async function playbook(more = {}, by = admin) {
  const address = { project: more.project ?? project, name: `p${++count}` };
  const definition = { kind: 'playbook', ...address, goal: { title: 'T' }, ...more };
  await apply(by, definition);
  return {
    ...address,
    definition,
    scope: { scope: `playbook:${address.name}`, project, reason: '' },
    start: (key = `k${++count}`, more = {}) =>
      startPlaybook(db, {
        ...address,
        key,
        inputs: {},
        cause: { kind: 'webhook', delivery: key },
        ...more,
      }),
    show: () => showPlaybook(admin, address),
    runs: async () => (await listRuns(admin, { ...address, offset: 0, limit: 500 })).runs.reverse(),
  };
}

it('starts one Goal for a key that arrives five times at once, as its owner', async () => {
  const book = await playbook();
  const runs = await Promise.all([1, 2, 3, 4, 5].map(() => book.start('same')));
  expect(new Set(runs.map(({ goal }) => goal)).size).toBe(1);
  expect(await db.goal.count({ where: { playbook: book.name } })).toBe(1);
  expect(await showGoal(admin, runs[0].goal)).toMatchObject({
    requester: admin.actor.person,
    origin: { playbook: book.name, playbookVersion: 1, run: runs[0].id, watch: null },
  });
  // A person cannot use up a delivery's key.
  expect((await runPlaybook(admin, { ...book, key: 'same', inputs: {} })).goal).not.toBe(
    runs[0].goal,
  );
});

it('numbers versions, and skips triggers while the owner lacks the right', async () => {
  const owner = await callerWith(db, 'admin');
  const book = await playbook({}, owner);
  await db.user.update({ where: { id: owner.actor.person.id }, data: { disabledAt: new Date() } });
  expect(await book.start()).toMatchObject({
    status: 'skipped',
    version: 1,
    reason: expect.stringMatching(/owner.*may no longer/),
  });
  await apply(admin, { ...book.definition, description: 'Mine now' });
  const view = await book.show();
  expect(await book.start()).toMatchObject({ status: 'started', version: 2, digest: view.digest });
  expect(view.versions.map(({ by }) => by)).toEqual(
    [admin, owner].map(({ actor }) => actor.person.email),
  );
});

it("throws at a person's bad inputs, and records a sender's without counting a failure", async () => {
  const triggers = [
    { webhook, when: 'event.action == "opened"', with: { n: '${{ event.number }}' } },
  ];
  const book = await playbook({ inputs: { n: 'integer' }, triggers, pauseAfter: 1 });
  const fire = (key, event, skip) =>
    fireTrigger(db, {
      project,
      name: book.name,
      triggers: [0],
      key,
      cause: { kind: 'webhook', delivery: key },
      event,
      skip,
    });
  await expect(runPlaybook(admin, { ...book, inputs: { n: 'x' } })).rejects.toThrow('whole number');
  expect(await fire('1', { action: 'closed' }, 'Our own.')).toBeNull();
  await fire('2', { action: 'opened', number: 'x' });
  await fire('3', {});
  await fire('4', { action: 'opened', number: 7 }, 'Our own.');
  await fire('5', { action: 'opened', number: 7 });
  expect(await book.runs()).toMatchObject([
    { status: 'skipped', reason: expect.stringContaining('whole number') },
    { status: 'skipped', reason: expect.stringContaining('`when` could not be evaluated') },
    { status: 'skipped', reason: 'Our own.' },
    { status: 'started', inputs: { n: 7 } },
  ]);
});

it('skips while a Goal waits at a gate, and lets only a Watch ask again', async () => {
  const book = await playbook({ overlap: 'skip' });
  const racing = await Promise.all([book.start(), book.start(), book.start()]);
  const [{ goal }, ...others] = racing.filter(({ status }) => status === 'started');
  expect(others).toEqual([]);
  await db.goal.update({ where: { id: goal }, data: { status: 'waiting' } });
  const ask = () => book.start('w', { cause: byWatch('any') });
  const skipped = await ask();
  expect([skipped.status, (await book.start('d')).status]).toEqual(['skipped', 'skipped']);
  await end(goal, 'unchanged');
  expect((await book.start('d')).status).toBe('skipped');
  expect(await ask()).toMatchObject({ id: skipped.id, status: 'started', reason: null });
});

it('replaces the open Goal, unless the new one cannot start', async () => {
  const book = await playbook({ overlap: 'replace' });
  const first = await book.start();
  await book.start('bad', { inputs: { unknown: 1 } });
  expect((await findGoal(db, first.goal)).stop).toBeNull();
  await Promise.all([book.start(), book.start()]);
  expect((await book.show()).openGoals).toBe(1);
  expect(await end(first.goal)).toEqual({
    outcome: 'cancelled',
    reason: `A newer run of the Playbook "${book.name}" replaced it.`,
  });
});

it('leaves a Goal whose adoption was approved to land', async () => {
  const book = await playbook(
    { overlap: 'replace', project: 'gated' },
    await callerWith(db, 'admin', 'gated'),
  );
  const [signed, waiting] = [await goalAtGate(db, book), await goalAtGate(db, book)];
  await db.goal.updateMany({ where: { project: 'gated' }, data: { playbook: book.name } });
  await signed.vote('approve');
  await book.start();
  expect((await findGoal(db, signed.goalId)).stop).toBeNull();
  expect(await db.gate.findUnique({ where: { id: waiting.gateId } })).toMatchObject({
    status: 'cancelled',
  });
});

it('starts queued runs one at a time and in order, and holds them while it is paused', async () => {
  const book = await playbook({ overlap: 'queue' });
  const statuses = async () => (await book.runs()).map(({ status }) => status);
  const [first] = [await book.start(), await book.start(), await book.start()];
  await tend();
  expect(await statuses()).toEqual(['started', 'queued', 'queued']);
  await pause(admin, book.scope);
  await end(first.goal, 'unchanged');
  await tend();
  expect(await statuses()).toEqual(['started', 'queued', 'queued']);
  await resume(admin, book.scope);
  await Promise.all([tend(), tend()]);
  expect(await statuses()).toEqual(['started', 'started', 'queued']);

  await deleteDefinition(admin, { kind: 'playbook', project, name: book.name });
  await end((await book.runs())[1].goal);
  await tend();
  expect(await statuses()).toEqual(['started', 'started', 'skipped']);
});

it('bounds the queue', async () => {
  const book = await playbook({ overlap: 'queue' });
  await book.start();
  const row = await db.playbookRun.findUniqueOrThrow({
    where: { id: (await book.start()).id },
    omit: { sequence: true },
  });
  const data = Array.from({ length: LONGEST_QUEUE - 1 }, (_, at) => ({
    ...row,
    id: `q${at}`,
    key: `q${at}`,
  }));
  await db.playbookRun.createMany({ data });
  expect((await book.start()).reason).toMatch('The queue is full');
});

it('pauses after failures in a row, tells its owner, and counts anew', async () => {
  const book = await playbook({ pauseAfter: 2 });
  const run = async (outcome) => {
    await end((await book.start()).goal, outcome);
    await Promise.all([tend(), tend()]);
  };
  for (const outcome of ['failed', 'unchanged', 'failed', 'rejected']) await run(outcome);
  expect(await book.show()).toMatchObject({ paused: null, failuresInARow: 1 });
  await run('abstained');
  expect((await book.start()).reason).toMatch('failed 2 times in a row');
  const where = { content: { path: ['notice', 'type'], equals: 'playbook.paused' } };
  expect(await db.announcement.findMany({ where })).toMatchObject([
    { content: { notice: { ownerId: admin.actor.person.id } } },
  ]);
  await resume(admin, book.scope);
  await run('failed');
  expect(await book.show()).toMatchObject({ paused: null, failuresInARow: 1 });
});

it("pauses only a Playbook's or a Watch's own Goals", async () => {
  const [book, other] = [await playbook(), await playbook()];
  const runs = [
    await book.start(),
    await other.start(),
    await other.start('w', { cause: byWatch('eye') }),
  ];
  const held = () =>
    Promise.all(runs.map(async ({ goal }) => isPaused(db, await findGoal(db, goal))));
  const watch = { scope: 'watch:eye', project, reason: 'Noisy' };
  await pause(admin, book.scope);
  expect(await held()).toEqual([true, false, false]);
  expect((await resume(admin, { scope: 'project:default', project })).changed).toBe(false);
  await resume(admin, book.scope);
  await pause(admin, watch);
  expect(await held()).toEqual([false, false, true]);
  expect(await pauseOfPipeline(db, { kind: 'watch', project, name: 'eye' })).toBe(
    'admin paused the Watch "eye": Noisy',
  );
  expect(await pauseOfPipeline(db, { kind: 'playbook', project, name: 'eye' })).toBeNull();
  await expect(pause(admin, { ...watch, scope: 'playbook:typo' })).rejects.toThrow(
    'no Playbook "typo"',
  );
});

it.each(['playbook', 'watch'])("counts only its own Goals against a %s's budget", async (kind) => {
  const [book, other] = [await playbook(), await playbook()];
  const start = () => book.start(undefined, { cause: byWatch(book.name) });
  await apply(admin, {
    kind: 'budget',
    name: book.name,
    scope: `${kind}:${book.name}`,
    period: 'month',
    usd: 1,
  });
  const spend = async (run, microUsd) => {
    const spender = { goal: await findGoal(db, run.goal), agent: 'a' };
    await addSpending(db, spender, new Date(), { microUsd });
    const standings = await standingsOf(db, await budgetsOver(db, spender, ['usd']), new Date());
    return standings.map(({ spent }) => spent.microUsd);
  };
  expect(await spend(await other.start(), 5_000_000)).toEqual([]);
  expect(await spend(await start(), 600_000)).toEqual([600_000]);
  expect(await spend(await start(), 400_000)).toEqual([1_000_000]);
  expect((await start()).reason).toMatch(`The budget "${book.name}"`);
});

it('refuses Playbooks that would follow each other for ever', async () => {
  const first = await playbook();
  const second = await playbook({ triggers: [{ after: first.name }] });
  const circle = { ...first.definition, triggers: [{ after: second.name }] };
  await expect(apply(admin, circle)).rejects.toThrow('would follow itself');
  await expect(
    deleteDefinition(admin, { kind: 'playbook', project, name: first.name }),
  ).rejects.toThrow('uses the playbook');
});

it('keeps a Goal that is run again under its Playbook and its Watch', async () => {
  const book = await playbook();
  const { goal } = await book.start('w', { cause: byWatch('lookout') });
  expect(await findGoal(db, await runAgain(admin, goal))).toMatchObject({
    playbook: book.name,
    watch: 'lookout',
  });
});

it.each(['adopt', 'action'])(
  "lets no rule allow a Watch's Goal to reach outsiders at %s",
  (gate) => {
    const tried = [
      { rule: { name: 'all', effect: 'allow' }, policy: 'p', ruleVersion: 1, outcome: true },
    ];
    const effect = (watch, external) =>
      verdictOf(
        tried,
        Facts.parse({ version: 1, gate, variables: { goal: { watch }, plan: { external } } }),
        false,
      ).effect;
    expect([effect('w', true), effect('w', false), effect('', true)]).toEqual([
      'ask',
      'allow',
      'allow',
    ]);
  },
);
