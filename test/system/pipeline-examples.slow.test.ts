import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Goals, goalsOn } from '../harness/goals';
import { startService, type TestService } from '../harness/service';
import { startStandIns } from '../stand-ins/stand-ins';

// Each example's files, unchanged, by the commands on its page.

const cwd = fileURLToPath(new URL('../..', import.meta.url));
let service: TestService;
let goals: Goals;
let outside: Awaited<ReturnType<typeof startStandIns>>;
beforeAll(async () => {
  outside = await startStandIns();
  service = await startService();
  goals = goalsOn(service);
});
afterAll(async () => {
  await service?.stop();
  await outside?.stop();
});

const run = (line: string, env = {}) => service.json(line.split(' '), { cwd, env });
const chosenFor = ({ decisions }) =>
  Object.fromEntries(decisions.map(({ object, level }) => [object, level]));

it('updates by script, lets the agent mend what broke, and opens a pull request', async () => {
  await run('apply examples/nightly-updates/pipeline.yaml');
  const { id } = await run('playbook run nightly-updates');
  await goals.vote(id, 'approve');
  const receipt = await goals.receipt(id);

  expect(receipt.outcome).toBe('adopted');
  expect([receipt.turns[0].agent, receipt.turns.at(-1).agent]).toEqual(['updater', 'mender']);
  expect(outside.shop.pulls()).toHaveLength(1);
  expect(await outside.shop.git('show', 'nightly-updates:package.json')).toContain('^2.0.0');
  expect(await outside.shop.git('show', 'nightly-updates:welcome.js')).toContain('.greet(');
  const [budget] = await goals.api().budget.list.query();
  expect(budget.spent.microUsd).toBe(outside.model.served().microUsd);
  expect(budget.spent.microUsd).toBeGreaterThan(0);
});

it('mails a sourced and reviewed report after the second signature', async () => {
  await run('apply examples/weekly-report/pipeline.yaml');
  const editors = [];
  for (const name of ['one', 'two']) {
    const { link } = await run(`user add ${name}@example.com --role approver --group editors`);
    const code = new URL(link).searchParams.get('code');
    const { token } = await goals.api().auth.login.mutate({ code });
    editors.push({ COUNTERSIGN_TOKEN: token });
  }
  const { id } = await run('playbook run weekly-report');
  const gate = await goals.gate(id);
  const approve = `gate approve ${gate.id} --digest ${gate.digest}`;

  expect(await run(approve, editors[0])).toMatchObject({ status: 'open' });
  expect(outside.mails).toEqual([]);
  await run(approve, editors[1]);
  const receipt = await goals.receipt(id);

  expect(receipt).toMatchObject({ outcome: 'adopted', reviews: [{ verdict: 'pass' }] });
  expect(receipt.evidence.filter(({ level }) => level === 'observed')).not.toEqual([]);
  expect(outside.mails).toHaveLength(1);
  expect(outside.mails[0].text).toContain('Search was down');
  expect(outside.mails[0].text).not.toContain('Mail was delayed');
});

it('scans the advisories against the inventory, and starts one patch', async () => {
  await run('apply examples/advisories/pipeline.yaml');
  const round = await run('watch run advisories');

  expect(round).toMatchObject({ coverage: 'verified', conclusion: 'findings', filtered: 1 });
  expect(chosenFor(round)).toEqual({ 'ADV-101': 'urgent', 'ADV-102': 'notice', 'ADV-103': null });
  // Its schedule may have got there first.
  const [patch, ...others] = (await run('goal list')).filter(({ title }) =>
    title.startsWith('Patch'),
  );
  expect([patch.title, others]).toEqual(['Patch greeting', []]);
  await goals.vote(patch.id, 'approve');
  expect((await goals.receipt(patch.id)).outcome).toBe('adopted');
  expect(await outside.shop.git('show', `countersign/${patch.id}:package.json`)).toContain(
    '^1.0.1',
  );

  const again = await run('watch run advisories');
  expect(again.decisions.map(({ chosen }) => chosen)).toEqual(['observe', 'observe', 'observe']);
  expect(outside.hooks.filter((body) => body.includes('ADV-102'))).toHaveLength(1);
});

it('judges pushed readings as a spreadsheet saved them', async () => {
  await run('apply examples/cold-rooms/pipeline.yaml');
  const round = await run('watch push cold-rooms examples/cold-rooms/readings.csv --wait');

  expect(round).toMatchObject({ coverage: 'verified', records: 3, rejected: 0 });
  expect(chosenFor(round)).toEqual({ '001': null, '002': 'warm', '003': 'spoiling' });
  expect(round.decisions.find(({ object }) => object === '002').score).toBeCloseTo(0.5625);
  expect(outside.hooks.filter((body) => body.includes('"003"'))).toHaveLength(1);
  expect((await service.cli(['audit', 'verify'])).exitCode).toBe(0);
});

it('asks nobody on a night with nothing to update', async () => {
  await outside.shop.merge(outside.shop.pulls()[0]);
  const { id } = await run('playbook run nightly-updates');

  expect(await goals.receipt(id)).toMatchObject({
    outcome: 'unchanged',
    turns: [{ agent: 'updater' }],
  });
});
