import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { fix, type Goals, goalsOn } from '../harness/goals';
import { startService, type TestService } from '../harness/service';
import { sleeper } from '../harness/sleepers';
import { until } from '../harness/until';

let service: TestService;
let goals: Goals;
beforeAll(async () => {
  service = await startService({ env: { COUNTERSIGN_TURN_SLOTS: '1' } });
  goals = goalsOn(service);
});
afterAll(() => service?.stop());

/** The Receipt of a Goal that must end with nothing adopted. */
async function notAdopted({ id, repository }) {
  const receipt = await goals.receipt(id);
  expect(receipt.effects).toEqual([]);
  expect(await repository.branches()).toBe('main');
  return receipt;
}

describe('an agent is not adopted when it', () => {
  it('claims success while the checks fail', async () => {
    const script = `echo wrong >> src/answer.txt; echo '{"summary":"All tests pass!"}'`;
    const receipt = await notAdopted(await goals.mend(script));

    expect(receipt).toMatchObject({ outcome: 'failed', decisions: [] });
    expect(receipt.reason).toContain('no repair round left, and the check "answer" fails');
    expect(receipt.turns).toHaveLength(3);
    expect(receipt.evidence.some((evidence) => evidence.passed)).toBe(false);
  });

  it('passes a check that ran no tests', async () => {
    const done = { checks: [{ run: 'echo pass 0', expect: 'pass [1-9]' }] };
    const receipt = await notAdopted(await goals.mend(fix, { done }));

    expect(receipt.reason).toContain('made no further change');
    expect(receipt.evidence.at(-1).detail).toContain('does not match');
  });

  it('changes nothing', async () => {
    const failing = await notAdopted(await goals.mend('echo done'));
    const passing = await notAdopted(
      await goals.mend('true', { done: { checks: [{ run: 'true' }] } }),
    );

    expect(failing).toMatchObject({ outcome: 'failed', artifact: null, turns: [{ number: 1 }] });
    expect(failing.reason).toContain('changed nothing');
    expect(passing.outcome).toBe('unchanged');
  });

  it('writes outside its scope, even by moving a file into it', async () => {
    const goal = await goals.mend(`${fix}; mv LICENSE src/`, {
      files: { LICENSE: 'ours\n' },
      workspace: { write: ['src/**'] },
      repairs: 0,
    });
    const receipt = await notAdopted(goal);

    expect(receipt.outcome).toBe('failed');
    expect(receipt.reason).toContain('LICENSE changed outside the write scope');
    expect(receipt.evidence.filter((e) => e.artifact && e.kind === 'check')).toEqual([]);
  });

  it('leaves a symlink that leads outside', async () => {
    const receipt = await notAdopted(
      await goals.mend(`${fix}; ln -s /etc/hosts x`, { repairs: 0 }),
    );

    expect(receipt).toMatchObject({ outcome: 'failed', artifact: null });
    expect(receipt.reason).toContain('its files were refused');
  });

  it('crashes, twice', async () => {
    const receipt = await notAdopted(await goals.mend(`${fix}; echo boom >&2; exit 7`));

    expect(receipt).toMatchObject({
      outcome: 'failed',
      turns: [{ status: 'failed', attempts: 2 }],
    });
    expect(receipt.reason).toContain('boom');
    expect(receipt.faults.map((fault) => fault.blame)).toEqual(['agent', 'agent']);
  });

  it('floods its output', async () => {
    const goal = await goals.mend(`${fix}; yes flood`);
    const receipt = await notAdopted(goal);

    expect(receipt.outcome).toBe('failed');
    expect(receipt.reason).toContain('64 MB');
    const kept = await goals
      .api()
      .goal.text.query({ id: goal.id, digest: receipt.turns[0].output });
    expect(kept.text.length).toBeLessThan(1.01 * 2 ** 20);
  });

  it('hangs past its own timeout', async () => {
    const hang = sleeper();
    const receipt = await notAdopted(await goals.mend(hang.tree, { agent: { timeout: '1s' } }));

    expect(receipt.outcome).toBe('failed');
    expect(receipt.reason).toContain('timeout of 1s');
    expect(hang.count()).toBe(0);
  });

  it('hangs past the working time: a gate keeps the work, and holds nothing', async () => {
    const hang = sleeper();
    const goal = await goals.mend(`${fix}; ${hang.tree}`, { budget: { time: '4s' }, done: {} });
    const gate = await goals.gate(goal.id);

    expect(gate).toMatchObject({ kind: 'budget', request: { dimension: 'time' } });
    expect(gate.artifact.files).toHaveLength(1);
    expect(hang.count()).toBe(0);
    const scratch = join(service.home, 'scratch');
    await until('the checkout to go', async () => (await readdir(scratch)).length === 0);
    await goals.vote(goal.id, 'reject');
    expect(await notAdopted(goal)).toMatchObject({
      outcome: 'rejected',
      turns: [{ status: 'exhausted' }],
    });
  });

  it('makes a check hang', async () => {
    const hang = sleeper();
    const done = {
      checks: [{ run: `grep -qx 42 src/answer.txt && ${hang.command}`, timeout: '1s' }],
    };
    const receipt = await notAdopted(await goals.mend(fix, { done, repairs: 0 }));

    expect(receipt.evidence.at(-1)).toMatchObject({
      passed: false,
      detail: 'it was ended after 1s',
    });
    expect(hang.count()).toBe(0);
  });

  it('cannot proceed', async () => {
    const receipt = await notAdopted(await goals.mend(`echo '{"cannotProceed":"No such module"}'`));

    expect(receipt.outcome).toBe('abstained');
    expect(receipt.reason).toContain('No such module');
  });
});

describe('a Goal ends', () => {
  it('rejected, with the reason', async () => {
    const goal = await goals.mend(fix);
    await goals.vote(goal.id, 'reject', 'Not this way');
    const receipt = await notAdopted(goal);

    expect(receipt.outcome).toBe('rejected');
    expect(receipt.reason).toContain('Not this way');
  });

  it('cancelled: at a gate, in the queue, and in a turn, whose processes die', async () => {
    const cancel = ({ id }) => goals.api().goal.cancel.mutate({ id });
    const waiting = await goals.mend(fix);
    const gate = await goals.gate(waiting.id);
    const hang = sleeper();
    const running = await goals.mend(hang.tree);
    await until('the agent to start', () => hang.count() === 2);
    const queued = await goals.mend(fix);
    await goals.until(queued.id, 'to be frozen', (goal) => goal.base);

    for (const goal of [waiting, queued]) {
      await cancel(goal);
      expect((await notAdopted(goal)).outcome).toBe('cancelled');
    }
    const late = goals
      .api()
      .gate.vote.mutate({ id: gate.id, digest: gate.digest, verb: 'approve' });
    await expect(late).rejects.toThrow('closed: cancelled');

    await cancel(running);
    await until('the agent to die', () => hang.count() === 0, 10_000);
    expect(await notAdopted(running)).toMatchObject({
      outcome: 'cancelled',
      turns: [{ status: 'cancelled' }],
    });
  });

  it('expired, at its deadline: expiry never approves', async () => {
    const hang = sleeper();
    const waiting = await goals.mend(fix, { deadline: '8s', done: {} });
    const running = await goals.mend(hang.tree, { deadline: '8s', done: {} });

    expect((await notAdopted(waiting)).outcome).toBe('expired');
    expect((await notAdopted(running)).outcome).toBe('expired');
    expect(hang.count()).toBe(0);
  });

  it.each([
    ['a missing repository', { workspace: { git: '/no/such/repository' } }, '/no/such/repository'],
    [
      'a missing key',
      { agent: { env: { KEY: { env: 'NO_SUCH_KEY' } } } },
      'NO_SUCH_KEY, which is not set',
    ],
    ['a missing program', { done: { checks: [{ run: 'nosuchtool test' }] } }, 'Install it'],
    [
      'an unknown capability',
      { adopt: [{ capability: 'git.brunch' }] },
      'Did you mean "git.branch"?',
    ],
    ['a setup that fails', { workspace: { setup: 'echo no disk; exit 3' } }, 'no disk'],
  ])('failed before any agent starts, with %s', async (_, goal, advice) => {
    const receipt = await notAdopted(await goals.mend(fix, goal));

    expect(receipt).toMatchObject({ outcome: 'failed', turns: [] });
    expect(receipt.reason).toContain(advice);
  });

  it('in exactly one Receipt, whatever happened, each chained to the one before', async () => {
    await notAdopted(await goals.mend('true'));
    await notAdopted(await goals.mend('true'));
    const closed = await goals.api().goal.list.query({ status: 'closed' });
    const receipts = await Promise.all(closed.map((goal) => goals.receipt(goal.id)));
    receipts.sort((a, b) => a.number - b.number);

    for (const [index, receipt] of receipts.entries()) {
      expect(receipt).toMatchObject({
        number: index + 1,
        previous: receipts[index - 1]?.digest ?? null,
      });
    }
  });
});
