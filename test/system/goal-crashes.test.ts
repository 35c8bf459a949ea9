import { existsSync } from 'node:fs';
import { chmod, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { callModel, fix, type Goals, goalsOn } from '../harness/goals';
import { startScriptedModel } from '../harness/scripted-model';
import { startService, type TestService } from '../harness/service';
import { sleeper } from '../harness/sleepers';
import { until } from '../harness/until';

let service: TestService;
let goals: Goals;
beforeAll(async () => {
  service = await startService({ ownServers: true, env: { COUNTERSIGN_RECONCILE_SECONDS: '2' } });
  goals = goalsOn(service);
});
afterAll(() => service?.stop());

/** The repository counts for itself each write that it receives, and then runs `after`. */
async function countWrites(repository, after = '') {
  const [hook, log] = ['hooks/post-receive', 'writes'].map((name) =>
    join(repository.path, '.git', name),
  );
  await writeFile(hook, `#!/bin/sh\ncat >> ${log}\n${after}\n`);
  await chmod(hook, 0o755);
  return {
    count: async () => (existsSync(log) ? (await readFile(log, 'utf8')).split('\n').length - 1 : 0),
  };
}

async function expectAdoptedOnce({ id, repository }, writes) {
  const receipt = await goals.receipt(id);
  expect(receipt).toMatchObject({ outcome: 'adopted', effects: [{ status: 'confirmed' }] });
  expect(await repository.git('show', `countersign/${id}:src/answer.txt`)).toBe('42');
  expect(await writes.count()).toBe(1);
  expect((await goals.show(id)).receipts).toHaveLength(1);
  return receipt;
}

async function workflowOf(id) {
  const connection = await Connection.connect({ address: service.temporalAddress });
  onTestFinished(() => connection.close());
  return new Client({ connection }).workflow.getHandle(id);
}

describe('kill -9 of the worker', () => {
  it('in a turn: its processes die, its call is charged as estimated, and it starts again', async () => {
    const model = await startScriptedModel(() => ({
      delayMs: model.calls.length === 1 ? 120_000 : 0,
    }));
    onTestFinished(() => model.stop());
    const provider = { kind: 'provider', name: 'slow', api: 'openai', url: model.urlFor('openai') };
    const models = { small: { input: 3, output: 15 } };
    await goals.api().definition.apply.mutate({ definitions: [{ ...provider, models }] });
    const hang = sleeper();
    const script = `setsid ${hang.command} > /dev/null 2>&1 & ${callModel()} && ${fix}`;
    const goal = await goals.mend(script, { agent: { provider: 'slow', model: 'small' } });
    const writes = await countWrites(goal.repository);
    await until('the call', () => model.calls.length === 1 && hang.count() === 1);

    const restarted = service.kill('worker');
    await until('the agent to die', () => hang.count() === 0, 10_000);
    await restarted;
    await goals.vote(goal.id, 'approve');

    const receipt = await expectAdoptedOnce(goal, writes);
    expect(receipt.turns).toMatchObject([{ status: 'completed', attempts: 2 }]);
    expect(receipt.faults).toMatchObject([{ blame: 'system' }]);
    expect(receipt.spent.estimatedMicroUsd).toBeGreaterThan(0);
    expect(receipt.spent.microUsd - receipt.spent.estimatedMicroUsd).toBe(model.served().microUsd);
    expect(hang.count()).toBe(0);
    await until('the dead checkout to go', async () => {
      return (await readdir(join(service.home, 'scratch'))).length === 0;
    });
  });

  it('at a gate: a vote and a Goal that no worker saw both count', async () => {
    const goal = await goals.mend(fix);
    const writes = await countWrites(goal.repository);
    await goals.gate(goal.id);

    process.kill(service.pids().worker, 'SIGSTOP');
    await goals.vote(goal.id, 'approve');
    const unseen = await goals.mend(fix);
    expect(await writes.count()).toBe(0);
    await service.kill('worker');

    expect((await expectAdoptedOnce(goal, writes)).turns).toMatchObject([{ attempts: 1 }]);
    expect((await goals.gate(unseen.id)).kind).toBe('adopt');
  });

  it('just after the effect: it is read back and not repeated, and a late cancel cannot hide it', async () => {
    const goal = await goals.mend(fix);
    const hang = sleeper();
    const writes = await countWrites(goal.repository, hang.command);
    await goals.vote(goal.id, 'approve');
    await until('the branch to be written', async () => (await writes.count()) && hang.count());
    expect((await goals.show(goal.id)).effects).toEqual([]);

    await service.kill('worker');
    await until('the push to die with its worker', () => hang.count() === 0, 10_000);
    await goals
      .api()
      .goal.cancel.mutate({ id: goal.id })
      .catch(() => {});

    await expectAdoptedOnce(goal, writes);
  });
});

describe('kill -9 of the whole service', () => {
  it('at a gate: the same gate, and a vote just acknowledged, are there afterwards', async () => {
    const waiting = await goals.mend(fix);
    const voted = await goals.mend(fix);
    const writes = [await countWrites(waiting.repository), await countWrites(voted.repository)];
    const before = await goals.gate(waiting.id);
    await goals.gate(voted.id);

    process.kill(service.pids().worker, 'SIGSTOP');
    await goals.vote(voted.id, 'approve');
    await service.killAll();
    await service.start();

    expect(await goals.vote(waiting.id, 'approve')).toMatchObject({
      id: before.id,
      digest: before.digest,
    });
    await expectAdoptedOnce(waiting, writes[0]);
    await expectAdoptedOnce(voted, writes[1]);
    expect(await goals.api().definition.list.query({ kind: 'agent' })).not.toEqual([]);
  });
});

describe('a hand in Temporal', () => {
  it('decides nothing with a forged signal, and a terminated Goal still gets its Receipt', async () => {
    const { id, repository } = await goals.mend(fix);
    await goals.gate(id);
    const workflow = await workflowOf(id);
    const looks = async () =>
      (await workflow.fetchHistory()).events.filter((event) => event.timerStartedEventAttributes)
        .length;
    const before = await until('the workflow to wait', looks);

    await workflow.signal('wake', { verdict: 'approved' });
    await until('the workflow to look again', async () => (await looks()) > before);
    expect((await goals.show(id)).status).toBe('waiting');

    await workflow.terminate();
    const receipt = await goals.receipt(id);
    expect(receipt).toMatchObject({ outcome: 'failed', decisions: [{ status: 'cancelled' }] });
    expect(receipt.reason).toContain('ended as terminated');
    expect(await repository.branches()).toBe('main');
  });
});
