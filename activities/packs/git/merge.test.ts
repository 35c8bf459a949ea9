import { openAdoptions } from '@countersign/test/harness/adopting';
import { define } from '@countersign/test/harness/goal-at-gate';
import { eventsOf } from '@countersign/workflows/rules/story';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { readStory } from '../../ledger/chain';
import { withWorkplace } from '../../work/workplace';

const registryToken = 'npm_0123456789abcdef';
let world: Awaited<ReturnType<typeof openAdoptions>>;
beforeAll(async () => {
  world = await openAdoptions({ REGISTRY: registryToken });
});
afterEach(() => {
  world.github.intercept = () => null;
});
afterAll(() => world.close());

const lines = (first, last = 'ten') => `${first}\n2\n3\n4\n5\n6\n7\n8\n9\n${last}\n`;
const conflict = { code: 'conflict' };

async function given(id, file = {}) {
  const repo = await world.github.repository({ a: lines('one') });
  const goal = { workspace: { git: repo.url }, ...file };
  const delivery = await world.deliver(goal, `printf '${lines('1')}' > a`);
  return { repo, ...delivery, it: delivery.using(id) };
}

describe('git.push', () => {
  test('advances a private branch, and its undo adds a commit', async () => {
    const { repo, goal, artifact, it } = await given('git.push');

    const step = await it.land();
    expect(await repo.git('log', '-1', '--format=%T %P', 'main')).toBe(
      `${artifact.tree} ${goal.base.commit}`,
    );

    await it.land(step.input, true);
    expect(await repo.git('log', '-1', '--format=%T %P', 'main')).toBe(
      `${goal.base.tree} ${step.input.commit}`,
    );
  });

  test('invariant 5: leaves a branch that has moved, and one that is checked out', async () => {
    const { repo, it } = await given('git.push');
    const step = await it.plan();
    const theirs = await repo.push({ b: 'theirs\n' });

    await expect(it.act(step)).rejects.toMatchObject(conflict);
    await expect(it.plan()).rejects.toThrow('adopt with git.merge');
    expect(await repo.git('rev-parse', 'main')).toBe(theirs);
    const inClone = { workspace: { git: repo.clone.path }, adopt: [{ capability: 'git.merge' }] };
    await expect(world.frozen(inClone)).rejects.toThrow('is checked out');
  });
});

describe('git.merge', () => {
  const done = { checks: [{ name: 'no veto', run: 'test ! -e veto' }] };
  const evidenceOf = async ({ id }) =>
    eventsOf(await readStory(world.db, id), 'evidence.recorded').map(({ content }) => content);

  test('invariant 5: overtaken in mid-push, it rebases, and what lands was verified', async () => {
    const { repo, goal, it } = await given('git.merge', { done });
    const step = await it.plan();
    let theirs = '';
    world.github.intercept = async (line) => {
      if (line.endsWith('git-receive-pack')) theirs ||= await repo.push({ a: lines('one', '10') });
    };

    await it.act(step);

    expect(await repo.git('show', 'main:a')).toBe(lines('1', '10').trim());
    expect(await repo.git('rev-parse', 'main^')).toBe(theirs);
    const [ours, tree] = (await repo.git('rev-parse', 'main', 'main^{tree}')).split('\n');
    expect(await evidenceOf(goal)).toMatchObject([{ level: 'reproduced', passed: true, tree }]);

    const later = await repo.push({ b: 'later\n' });
    await it.act(step);
    expect(await it.readBack(step)).toMatchObject({ state: 'landed', output: { commit: ours } });
    await expect(it.plan(step.input, true)).rejects.toThrow('has moved on');
    expect(await repo.git('rev-parse', 'main')).toBe(later);
  });

  test('lands nothing if a check fails there, the patch differs, or the two conflict', async () => {
    const { repo, goal, it } = await given('git.merge', { done });
    const step = await it.plan();

    await repo.push({ veto: 'no\n' });
    await expect(it.act(step)).rejects.toMatchObject({
      ...conflict,
      message: expect.stringContaining('fails no veto'),
    });
    await expect(it.plan()).rejects.toThrow('fails no veto');
    expect(await evidenceOf(goal)).toMatchObject([{ passed: false }]);

    await repo.git('update-ref', 'refs/heads/main', goal.base.commit);
    await repo.push({ a: lines('uno') });
    await expect(it.act(step)).rejects.toThrow('conflicts with it in a.');

    await repo.git('update-ref', 'refs/heads/main', goal.base.commit);
    const theirs = await repo.push({ a: lines('one').replace('4', 'four') });
    await expect(it.act(step)).rejects.toThrow('not the patch that was approved');
    expect(await repo.git('rev-parse', 'main')).toBe(theirs);
    const again = await it.plan();
    expect(again.preview).toContain('+1\n 2\n 3\n four');
    await it.act(again);
    await it.act(await it.plan(again.input, true));
    expect(await repo.git('diff', theirs, 'main')).toBe('');
    expect(await repo.git('rev-parse', 'main~2')).toBe(theirs);
  });

  test('gives up after it has been overtaken three times', async () => {
    const { repo, it } = await given('git.merge');
    const step = await it.plan();
    let pushes = 0;
    world.github.intercept = async (line) => {
      if (line.endsWith('git-receive-pack')) await repo.push({ b: `${++pushes}\n` });
    };

    await expect(it.act(step)).rejects.toMatchObject(conflict);

    expect(pushes).toBe(3);
    expect(await repo.git('show', 'main:a')).toContain('one');
  });
});

describe('setupEnv', () => {
  test('is for setup alone, is wiped from what setup leaves, and is kept from a script that the agent changed', async () => {
    await define(world.db, {
      kind: 'connection',
      name: 'npm',
      setupEnv: { TOKEN: { env: 'REGISTRY' } },
    });
    const repo = await world.github.repository({
      'setup.sh':
        'echo "got $TOKEN."; mkdir -p node_modules; echo "auth=$TOKEN" | tee ~/.npmrc > node_modules/rc',
    });
    const file = {
      connections: ['hub', 'npm'],
      workspace: { git: repo.url, setup: 'sh setup.sh' },
    };
    const { goal, artifact } = await world.deliver(file, 'echo >> setup.sh');
    const { dependencies } = world;
    const request = {
      goal,
      reuseInstalled: true,
      signal: new AbortController().signal,
      onActivity() {},
    };
    const setUp = (more) =>
      withWorkplace(
        dependencies,
        { ...request, artifact: null, ...more },
        async ({ root, setup }) => ({
          output: setup?.output,
          left: await world.sh(root, 'cat home/.npmrc checkout/node_modules/rc'),
        }),
      );

    const wiped = `auth=${'x'.repeat(registryToken.length)}`;
    expect(await setUp()).toEqual({
      output: expect.stringContaining('got [secret].'),
      left: `${wiped}\n${wiped}`,
    });
    expect(await world.sh(dependencies.home.setupCache, 'grep -rh auth= .')).toBe(
      `${wiped}\n${wiped}`,
    );
    expect((await setUp({ artifact })).output).toMatch(/got \.\s+Setup ran without TOKEN/);
    const stranger = { ...goal, submission: { ...goal.submission, connections: ['hub'] } };
    expect((await setUp({ goal: stranger })).left).toBe('auth=\nauth=');
  });
});
