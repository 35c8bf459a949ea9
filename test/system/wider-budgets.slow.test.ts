import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { audit, browserPath, launchBrowser, newVisitor, see } from '../browser/browser';
import { callModel, fix, type Goals, goalsOn } from '../harness/goals';
import { scriptedPrice, startScriptedModel } from '../harness/scripted-model';
import { startService, type TestService } from '../harness/service';
import { until } from '../harness/until';

const workerPath = fileURLToPath(new URL('../../dist/worker.js', import.meta.url));

let service: TestService;
let goals: Goals;
beforeAll(async () => {
  service = await startService({ env: { COUNTERSIGN_TURN_SLOTS: '5' } });
  goals = goalsOn(service);
});
afterAll(() => service?.stop());

const apply = (...definitions) => goals.api().definition.apply.mutate({ definitions });
const monthly = { kind: 'budget', name: 'monthly', scope: 'organization', period: 'month' };
const statuses = ({ turns }) => turns.map((turn) => turn.status);

/** A provider in front of a new scripted model, and the fields of an agent that uses it. */
async function provide(name, script) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.stop());
  const models = { small: scriptedPrice };
  await apply({ kind: 'provider', name, api: 'openai', url: model.urlFor('openai'), models });
  return { model, agent: { provider: name, model: 'small' } };
}

async function startWorker() {
  const worker = execa(process.execPath, [workerPath], {
    cwd: service.home,
    env: {
      ...service.env,
      DATABASE_URL: service.databaseUrl,
      TEMPORAL_ADDRESS: service.temporalAddress,
      COUNTERSIGN_PUBLIC_URL: service.url,
    },
    extendEnv: false,
    ipc: true,
    reject: false,
  });
  async function kill() {
    worker.kill('SIGKILL');
    await worker;
  }
  onTestFinished(kill);
  await worker.getOneMessage();
  return { kill };
}

it("holds ten Goals on two workers to the organization's budget, through a kill -9", async () => {
  // Each worker runs five turns, so once ten calls are under way, both hold reservations.
  let release = () => {};
  const pauseUntil = new Promise((resolve) => {
    release = resolve;
  });
  const { model, agent } = await provide('greedy', () => ({ usage: { output: 4000 }, pauseUntil }));
  await apply({ ...monthly, usd: 1.5 });
  onTestFinished(() => apply({ ...monthly, usd: 2 }));
  const doomed = await startWorker();
  const script = `test -f draft && exit; touch draft; ${callModel()} && ${callModel(4)}`;
  const name = await goals.agent(script, agent);
  const ids = await Promise.all(Array.from({ length: 10 }, () => goals.submit({ agent: name })));
  await until('ten calls to be under way', () => model.served().calls === 10, 150_000);
  await doomed.kill();
  release();

  const stopped = await Promise.all(ids.map(goals.wait));
  const atBudget = stopped.filter(({ gates }) => gates[0]?.request.scope === 'organization');
  expect(atBudget.length).toBeGreaterThanOrEqual(5);
  const orphaned = stopped.filter(({ spent }) => spent.estimatedMicroUsd > 0);
  expect(orphaned.length).toBeGreaterThanOrEqual(5);
  const [{ spent, reserved }] = await service.json(['budget', 'list']);
  expect(model.served().microUsd).toBeGreaterThan(1_400_000);
  expect(model.served().microUsd).toBeLessThanOrEqual(spent.microUsd);
  expect(spent.microUsd).toBeLessThanOrEqual(1_500_000);
  expect(reserved.microUsd).toBe(0);
  expect((await service.cli(['budget', 'list'])).stdout).toMatch(/organization +\$1\.50 a month/);

  // Approving changes no limit, and the Goal goes on from the file that it had written.
  const { id, budget: own } = atBudget[0];
  await goals.vote(id, 'approve');
  expect(await goals.gate(id)).toMatchObject({
    kind: 'adopt',
    budget: own,
    artifact: { files: [{ path: 'draft' }] },
  });
});

it('pauses in mid-turn and before an effect, loses no work, and shows who waits', async () => {
  const { model, agent } = await provide('steady', () => ({}));
  await apply({ kind: 'settings', concurrency: { organization: 1 } });
  const script = `if test -f draft; then rm draft; ${fix}; else touch draft; while ${callModel()}; do :; done; fi`;
  const { id, repository } = await goals.mend(script, { agent, repairs: 0, budget: { turns: 1 } });
  await until('a model call', () => model.calls.length > 0, 150_000);
  const behind = await goals.submit({ agent: await goals.agent('touch note') });
  await goals.until(behind, 'to queue', ({ turns }) => turns[0]?.waiting?.place === 1);
  expect((await service.cli(['goal', 'show', behind])).stdout).toContain(
    'Number 1 in line: the organization runs 1 turn at a time.',
  );

  await service.json(['pause', '--reason', 'An incident']);
  const callsAtPause = model.calls.length;
  const held = await goals.until(
    id,
    'to be held',
    ({ turns }) => turns[1]?.waiting?.for === 'resume',
  );
  expect(statuses(held)).toEqual(['paused', 'queued']);
  expect(held.artifact.files).toMatchObject([{ path: 'draft' }]);
  // One call may have been reserved just before the pause.
  expect(model.calls.length).toBeLessThanOrEqual(callsAtPause + 1);
  expect((await goals.show(behind)).turns).toMatchObject([{ status: 'queued', attempts: 0 }]);
  expect((await service.cli(['goal', 'show', id])).stdout).toContain(
    'paused the organization: An incident',
  );

  expect((await service.cli(['resume', '--project', 'web'])).stderr).toContain('project:NAME');
  expect(await service.json(['resume'])).toEqual({ changed: true, pauses: [] });
  const { turns } = await goals.wait(id);
  expect((await goals.wait(behind)).turns[0].startedAt >= turns[1].endedAt).toBe(true);
  await service.json(['pause', 'project:default']);
  expect((await goals.vote(id, 'approve')).kind).toBe('adopt');
  await goals.vote(behind, 'reject', 'Not needed');
  await goals.receipt(behind);
  expect(await goals.show(id)).toMatchObject({ status: 'running', effects: [], paused: {} });
  expect(await repository.branches()).not.toContain('countersign');

  await service.json(['resume', 'project:default']);
  const receipt = await goals.receipt(id);
  expect(receipt).toMatchObject({ outcome: 'adopted', spent: { turns: 1 } });
  expect(statuses(receipt)).toEqual(['paused', 'completed']);
  expect(await repository.branches()).toContain('countersign');
});

it('hands over once an agent has spent its share, and asks again while a budget stays spent', async () => {
  const fallback = await goals.agent(fix);
  const daily = { kind: 'budget', name: 'daily', scope: `agent:${fallback}`, period: 'day' };
  await apply({ ...daily, turns: 0 });
  const { id } = await goals.mend('echo wrong >> src/answer.txt', {
    fallback: [fallback],
    budget: { perAgent: { turns: 1 } },
  });
  const first = await goals.vote(id, 'approve');
  const second = await goals.gate(id);
  expect([first, second].map(({ request }) => request.scope)).toEqual([daily.scope, daily.scope]);
  expect(second.id).not.toBe(first.id);

  await apply({ ...daily, turns: 4, time: '1h' });
  await goals.vote(id, 'approve');
  const { turns, gates } = await goals.wait(id);
  expect(turns.map((turn) => turn.agent === fallback)).toEqual([false, true]);
  expect(gates[0].kind).toBe('adopt');
});

it.skipIf(!browserPath)('shows the burn, and has the pause switch', async () => {
  await apply({ ...monthly, usd: 2 });
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await newVisitor(browser, service.url);
  await page.goto((await service.json(['link', '--next', '/admin/budgets'])).link);
  await see(page, 'of $2.00');
  await page
    .getByLabel('Burn chart of monthly')
    .locator('.recharts-area-curve')
    .waitFor({ state: 'attached' });

  await page.getByRole('button', { name: 'Edit monthly' }).click();
  await page.getByLabel('Cost, in dollars').fill('3');
  await page.getByRole('button', { name: 'Set the budget' }).click();
  await see(page, 'of $3.00');

  await page.getByRole('link', { name: 'Overview' }).click();
  await page.getByLabel('Reason').fill('<b>Audit</b>');
  await page.getByRole('button', { name: 'Pause everything' }).click();
  await see(page.getByRole('status'), 'paused the organization: <b>Audit</b>');
  const id = await goals.submit({ agent: await goals.agent('true') });
  await see(page, 'Paused, until an admin resumes.');
  await audit(page);
  await page.getByRole('button', { name: 'Resume' }).click();
  expect((await goals.receipt(id)).outcome).toBe('unchanged');
});
