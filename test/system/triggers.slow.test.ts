import { type Database, openDatabase } from '@countersign/prisma/client';
import { checkSchedule, nextSlot } from '@countersign/workflows/rules/slots';
import { Client, Connection } from '@temporalio/client';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Goals, goalsOn } from '../harness/goals';
import { fromGitHub, fromStandard, HOOK_SECRET } from '../harness/hooks';
import { startService, type TestService } from '../harness/service';
import { pushedWatch } from '../harness/triggers';
import { until } from '../harness/until';

const WEEK_MS = 7 * 86_400_000;
let service: TestService;
let goals: Goals;
let db: Database;
let temporal: Client;
let prefix: string;
let goal: object;

beforeAll(async () => {
  service = await startService({ env: { HOOK_SECRET, COUNTERSIGN_RECONCILE_SECONDS: '2' } });
  goals = goalsOn(service);
  db = openDatabase(service.databaseUrl);
  temporal = new Client({
    connection: await Connection.connect({ address: service.temporalAddress }),
  });
  prefix = `countersign/${(await db.installation.findFirst()).id}/`;
  goal = { title: 'Look', agent: await goals.agent('echo Looked') };
});
afterAll(async () => {
  await temporal?.connection.close();
  await db?.$disconnect();
  await service?.stop();
});

const apply = (definition: object) =>
  goals.api().definition.apply.mutate({ definitions: [definition] });
const remove = (kind: string, name: string) => service.json(['delete', kind, name]);
const runsOf = (playbook: string) =>
  db.playbookRun.findMany({ where: { playbook }, orderBy: { sequence: 'asc' } });
const handleOf = (id: string) => temporal.schedule.getHandle(prefix + id);
const held = (id: string) =>
  handleOf(id)
    .describe()
    .catch(() => null);
const post = (path: string, init) => fetch(`${service.url}/hooks/default/${path}`, init);

async function scheduled(name: string, triggers: object[]) {
  await apply({ kind: 'playbook', name, triggers, goal });
  const ids = triggers.map((_, index) => `default/playbook/${name}/${index}`);
  const where = { id: { in: ids }, seenAt: { not: null } };
  await until('its schedules', async () => (await db.schedule.count({ where })) === ids.length);
  return ids;
}

async function firings(id: string, fromMs: number, toMs: number) {
  const { startTime } = await temporal.workflowService.listScheduleMatchingTimes({
    namespace: 'default',
    scheduleId: prefix + id,
    startTime: { seconds: fromMs / 1000 },
    endTime: { seconds: toMs / 1000 },
  });
  return startTime.map(({ seconds }) => Number(seconds) * 1000);
}

/** A daily cron whose last slot was twelve hours ago. */
const daily = () => ({ cron: `0 ${(new Date().getUTCHours() + 12) % 24} * * *` });

/** As if nothing had taken a slot since then. */
const windBack = (id: string, ms: number) =>
  db.schedule.update({
    where: { id },
    data: { through: new Date(Date.now() - ms), dueAt: new Date(Date.now() - ms) },
  });

it('reads every cron that it accepts as Temporal does', async () => {
  const crons = [
    '0 6 * * 1-5',
    '5 4 * * 7',
    '5 4 * * 5-7',
    '0 0 * * */2',
    '0 0 * * 1-7/2',
    '0 0 * * SUN,wed-Fri',
    '0 0 */7 * *',
    '0 0 31 */2 *',
    '0 0 1 feb-nov/3 *',
    '5-50/20 */11 1 * *',
    '0 0 29 2 *',
    '@weekly',
    '@yearly',
    '07 08 * * sun-tue',
  ];
  const timings = crons.map((cron) => ({ cron, timezone: 'asia/kathmandu' }));
  expect(timings.flatMap(checkSchedule)).toEqual([]);
  const ids = await scheduled('spellings', timings);
  const [from, to] = [Date.parse('2040-01-01'), Date.parse('2041-01-02')];
  for (const [index, timing] of timings.entries()) {
    const ours = [];
    for (let at = nextSlot(timing, from); at <= to; at = nextSlot(timing, at)) ours.push(at);
    expect(await firings(ids[index], from, to), timing.cron).toEqual(ours);
  }
  await remove('playbook', 'spellings');
  await until('its schedules to go', async () => (await db.schedule.count()) === 0);
  expect(await held(ids[0])).toBeNull();
  await expect(
    apply({ kind: 'playbook', name: 'both', triggers: [{ cron: '0 6 1 * mon' }], goal }),
  ).rejects.toThrow('either fits');
});

it('runs a slot that Temporal passes over, and only once one that it fires twice', async () => {
  const night = (day: string) => [Date.parse(day), Date.parse(day) + 43_200_000];
  const zone = { timezone: 'America/New_York' };
  const [gap, twice] = await scheduled('clocks', [
    { cron: '30 2 * * *', ...zone },
    { cron: '30 1 * * *', ...zone },
  ]);
  expect(await firings(gap, ...night('2027-03-14'))).toHaveLength(0);
  expect(await firings(twice, ...night('2027-11-07'))).toHaveLength(2);
  await remove('playbook', 'clocks');

  // The same on today's clock: a slot with no firing, and then a firing with no slot.
  const [id] = await scheduled('once', [daily()]);
  await windBack(id, 86_400_000);
  await until('the overdue slot', async () => (await runsOf('once')).length > 0);
  const { numActionsTaken } = (await held(id)).info;
  await handleOf(id).trigger();
  await until('the second firing to end', async () => {
    const { info } = await held(id);
    return info.numActionsTaken > numActionsTaken && info.runningActions.length === 0;
  });
  expect(await runsOf('once')).toMatchObject([{ status: 'started' }]);
});

it("does not start a week's runs after a week's downtime", async () => {
  const [id] = await scheduled('week', [daily()]);
  await service.killAll();
  await windBack(id, WEEK_MS);
  // With only the workers down, Temporal goes on firing.
  await handleOf(id).backfill({
    start: new Date(Date.now() - WEEK_MS),
    end: new Date(),
    overlap: 'ALLOW_ALL',
  });
  await until("a week's firings", async () => (await held(id)).info.numActionsTaken === 7);
  await service.start();
  await until('them all to end', async () => {
    const query = "WorkflowType = 'runSlot' AND ExecutionStatus = 'Running'";
    return (await temporal.workflow.count(query)).count === 0;
  });
  expect(await runsOf('week')).toMatchObject([
    { status: 'skipped', reason: expect.stringMatching(/^6 slots/) },
    { status: 'started' },
  ]);
});

it('puts back a schedule that was paused, changed or deleted, and removes only its own strays', async () => {
  const ids = await scheduled('drift', [daily(), daily(), daily()]);
  const { spec, action } = await held(ids[0]);
  const stray = { spec: {}, action: { ...action, workflowId: undefined } };
  await temporal.schedule.create({ ...stray, scheduleId: `${prefix}stray` });
  const foreign = await temporal.schedule.create({
    ...stray,
    scheduleId: 'countersign/other/stray',
  });
  await handleOf(ids[0]).pause();
  await handleOf(ids[1]).update((before) => ({
    ...before,
    spec: { intervals: [{ every: '9h' }] },
  }));
  await handleOf(ids[2]).delete();
  await until('the repair', async () => {
    const all = await Promise.all(ids.map(held));
    return all.every(
      (one) => one?.state.paused === false && JSON.stringify(one.spec) === JSON.stringify(spec),
    );
  });
  await until('the stray to go', async () => !(await held('stray')));
  await foreign.delete();
});

it('starts one Goal for five deliveries, and keeps it through kill -9', async () => {
  const webhook = { verify: 'github', secret: { env: 'HOOK_SECRET' } };
  const triggers = [{ webhook, with: { text: `\${{ event.comment.body }}` } }];
  await apply({
    kind: 'playbook',
    name: 'reply',
    inputs: { text: 'string' },
    triggers,
    goal: { ...goal, brief: `\${{ inputs.text }}` },
  });
  const comment = (body: string) => ({ action: 'created', comment: { body } });
  const statusOf = async (init, path = 'playbook/reply') => (await post(path, init)).status;

  expect(await statusOf(fromGitHub(comment('Hi'), 'another secret'))).toBe(401);
  expect(await statusOf(fromGitHub(comment('Hi')), 'playbook/none')).toBe(404);
  const large = fromGitHub(comment('x'.repeat(2 ** 21)));
  expect(await statusOf(large)).toBe(413);
  expect(await statusOf({ ...large, body: new Blob([large.body]).stream(), duplex: 'half' })).toBe(
    413,
  );
  expect(await statusOf(fromGitHub(comment('Done.\n\n<!-- countersign:comment:0a1b -->')))).toBe(
    200,
  );

  const text = '$(touch x) "quoted"\nline';
  const send = async () => (await post('playbook/reply', fromGitHub(comment(text)))).json();
  const answers = await Promise.all([send(), send(), send(), send()]);
  await service.killAll();
  await service.start();
  answers.push(await send());

  const runs = await runsOf('reply');
  expect(runs).toMatchObject([
    { status: 'skipped' },
    { status: 'started', order: { inputs: { text } } },
  ]);
  expect(answers).toMatchObject(Array(5).fill({ result: 'started', goal: runs[1].goalId }));
  await goals.wait(runs[1].goalId);
  expect(await db.turn.count({ where: { goalId: runs[1].goalId } })).toBe(1);
});

it('holds Rounds on time and for a webhook, and conforms', async () => {
  await apply({ ...pushedWatch, every: '2s' });
  const closed = () => db.round.findMany({ where: { stage: 'closed' } });
  await until('two slots', async () => (await closed()).length >= 2);
  const push = () => post('watch/rooms/sensors', fromStandard('msg_1', { id: 'a', heat: 0.9 }));
  expect((await Promise.all([push(), push(), push()])).map(({ status }) => status)).toEqual([
    200, 200, 200,
  ]);
  await until('its Round', async () =>
    (await closed()).some(({ findings }) => findings.records > 0),
  );
  expect((await closed()).flatMap(({ findings }) => findings.sources[0].rows || [])).toEqual([1]);

  const { checks } = await service.json(['audit', 'verify']);
  expect(checks.slice(-5).map(({ name, status }) => `${name} ${status}`)).toEqual(
    ['schedules', 'sources', 'ledgers', 'closings', 'decisions'].map((name) => `${name} pass`),
  );
});
