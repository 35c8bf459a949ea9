import { openAdoptions } from '@countersign/test/harness/adopting';
import { startGitHub } from '@countersign/test/harness/github';
import { callerWith, define } from '@countersign/test/harness/goal-at-gate';
import { kernelBench } from '@countersign/test/harness/kernel-bench';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { gitLoginFor } from '../../connections/git-login';
import { takeStep } from '../../effects/take-step';
import { castVote } from '../../gates/cast-vote';
import { closeRun } from '../../goals/close-run';
import { withGoal } from '../../goals/lock-goal';
import { requestRevert } from '../../goals/revert-goal';
import { record } from '../../ledger/chain';
import { showReceipt } from '../../ledger/show-receipt';
import { verify } from '../../verifier/verify';
import { pollPullRequests } from './poll';
import { waitAskedBy } from './rate-limit';

let world: Awaited<ReturnType<typeof openAdoptions>>;
let github: typeof world.github;
let repo: Awaited<ReturnType<typeof github.repository>>;
let shared: Awaited<ReturnType<typeof world.deliver>>;
beforeAll(async () => {
  world = await openAdoptions({
    COUNTERSIGN_PUBLIC_URL: 'https://cs.example.com',
    WRONG: 'not-the-token',
  });
  github = world.github;
  repo = await github.repository({ a: 'one\n' });
  shared = await world.deliver({ workspace: { git: repo.url } }, 'echo 1 > a');
});
afterEach(() => {
  Object.assign(github, { intercept: () => null, afterActing: () => null, mostPerPage: 100 });
});
afterAll(() => world.close());

const pullFrom = (branch, from = repo) => from.pulls().filter(({ head }) => head.ref === branch);
const connectedBy = (name) => ({
  ...shared.goal,
  submission: { ...shared.goal.submission, connections: [name] },
});
const read = (input, goal = shared.goal) =>
  shared.catalog
    .get('github.readIssue')
    .read(input, { goal, artifact: null }, new AbortController().signal);

describe('a connection', () => {
  test('must exist, and be named, for a private repository', async () => {
    const workspace = { git: repo.url };
    await expect(world.submit({ connections: ['hib'] })).rejects.toThrow('the connection "hib"');
    await expect(world.frozen({ workspace, connections: [] })).rejects.toThrow('If it is private');

    const login = { url: `${github.origin}/acme`, token: { env: 'WRONG' } };
    await define(world.db, { kind: 'connection', name: 'old', git: login });
    await expect(world.frozen({ workspace, connections: ['old'] })).rejects.toThrow(
      'connection "old"',
    );
  });

  test('gives its login only to addresses under its own', async () => {
    const token = { env: 'HUB_TOKEN' };
    const connections = [
      { name: 'hub', github: { url: 'https://api.github.com', token } },
      { name: 'lab', git: { url: 'https://git.example.com/team', user: 'git', token } },
    ];
    const chosen = async (address) =>
      (await gitLoginFor(world.dependencies.secrets, connections, address))?.connection;
    expect(await chosen('https://GitHub.com:443/acme/app.git')).toBe('hub');
    expect(await chosen('https://git.example.com/team/app')).toBe('lab');
    for (const address of [
      'http://github.com/acme/app',
      'https://github.com:8443/acme/app',
      'https://github.com.example.com/acme/app',
      'https://github.com@example.com/acme/app',
      'https://git.example.com/team-b/app',
      'https://git.example.com/team/../other/app',
      'https://git.example.com/team/%2e%2e/other/app',
    ]) {
      expect(await chosen(address), address).toBeUndefined();
    }
  });

  test('follows no redirect to another server, in git or the API, and one within the API', async () => {
    const other = await startGitHub();
    onTestFinished(() => other.stop());
    const { number } = repo.addIssue({ title: 'Moved' });
    const refs = `${other.origin}/acme/app.git/info/refs?service=git-upload-pack`;
    github.intercept = () => [301, {}, { location: refs }];

    await expect(world.frozen({ workspace: { git: repo.url } })).rejects.toThrow('redirect');
    await expect(read({ issue: number })).rejects.toThrow('redirect to another host');
    expect(other.requests).toEqual([]);

    const location = (line) => github.apiUrl + line.slice(4).replace('999', number);
    github.intercept = (line) => line.includes('999') && [301, {}, { location: location(line) }];
    expect(await read({ issue: 999 })).toMatchObject({ title: 'Moved' });
  });

  test("reaches no repository but the Goal's and the listed ones", async () => {
    await expect(read({ repository: 'acme/payroll', issue: 1 })).rejects.toMatchObject({
      code: 'forbidden',
    });
    await expect(read({ repository: 'acme/..', issue: 1 })).rejects.toThrow('OWNER/REPO');
    const adopt = [{ capability: 'github.comment', with: { repository: 'acme/payroll' } }];
    const operator = await callerWith(world.db, 'operator');
    await expect(world.submit({ adopt }, operator)).rejects.toThrow('acme/payroll is not among');
  });
});

describe('the client', () => {
  test('says what to do about each refusal', async () => {
    await define(world.db, {
      kind: 'connection',
      name: 'bad',
      github: { url: github.apiUrl, token: { env: 'WRONG' } },
    });
    await expect(read({ issue: 1 }, connectedBy('bad'))).rejects.toThrow(
      /401: Bad credentials.*"bad"/,
    );
    await expect(read({ issue: 1 }, connectedBy('none'))).rejects.toThrow('no GitHub connection');
    await expect(read({ issue: 404 })).rejects.toThrow(/404: Not Found.*private/);
    github.intercept = () => [403, { message: 'Resource not accessible by personal access token' }];
    await expect(read({ issue: 1 })).rejects.toThrow('write access');
    github.intercept = () => [502, { message: 'Server Error' }];
    await expect(read({ issue: 1 })).rejects.toMatchObject({ code: 'unavailable' });
  });

  test('waits out a rate limit, and sends nothing during a long one', async () => {
    const { number: issue } = repo.addIssue({ title: 'Busy' });
    const from = github.requests.length;
    github.limit = { remaining: 0, resetAtSeconds: Math.floor(Date.now() / 1000) + 2 };
    expect(await read({ issue })).toMatchObject({ title: 'Busy' });
    expect(
      github.requests
        .slice(from)
        .map(({ status }) => status)
        .join(),
    ).toMatch(/^(?:403,)+200,200$/);

    await define(world.db, {
      kind: 'connection',
      name: 'busy',
      github: { url: github.origin, token: { env: 'WRONG' } },
    });
    let sent = 0;
    github.intercept = () =>
      ++sent && [403, { message: 'You have exceeded a secondary rate limit.' }];
    await expect(read({ issue }, connectedBy('busy'))).rejects.toThrow('rate limit');
    await expect(read({ issue }, connectedBy('busy'))).rejects.toMatchObject({
      code: 'unavailable',
    });
    expect(sent).toBe(1);
    expect(waitAskedBy({ status: 429, headers: { 'retry-after': '7' }, data: {} }, 0)).toBe(7000);
  });
});

describe('github.pullRequest', () => {
  test("carries the Evidence, the Receipt's link and the agent's words, defused; its undo closes it", async () => {
    const summary = 'Fixes #7, cc @all ``` <!-- /countersign:pull -->';
    const file = {
      workspace: { git: repo.url },
      done: { checks: [{ name: 'is one', run: 'grep -x 1 a' }] },
    };
    const { goal, artifact, digest, using } = await world.deliver(file, 'echo 1 > a', summary);
    await verify(
      world.dependencies,
      { goalId: goal.id, artifact: digest },
      new AbortController().signal,
    );
    const it = using('github.pullRequest');

    const step = await it.land({ title: summary, body: `Closes #3.\n${summary}`, draft: true });

    const [pull, ...others] = pullFrom(`countersign/${goal.id}`);
    expect(others).toEqual([]);
    expect(pull).toMatchObject({ draft: true, base: { ref: 'main' } });
    expect(await repo.git('rev-parse', `${pull.head.ref}^{tree}`)).toBe(artifact.tree);
    expect(pull.body).toContain('Closes #3.\n\nThe agent `a` says, unverified:\n\n````text\nFixes');
    expect(pull.body).toMatch(/\*\*Reproduced\*\*.*\n\n- Passed: `is one`/);
    expect(pull.body).toContain(`(https://cs.example.com/goals/${goal.id}/receipt)`);
    expect(pull.body.split('<!-- /countersign')).toHaveLength(2);
    expect(pull.title + pull.body + step.input.message).not.toMatch(/#7|@all/);

    await it.land(step.input, true);
    expect(pull.state).toBe('closed');
  });

  test('is found again when its answer was lost, and leaves no branch when it is refused', async () => {
    const it = shared.using('github.pullRequest');
    const opening = `POST /repos/${repo.name}/pulls`;
    const step = await it.plan({ branch: 'lost' });
    const errors = [{ message: 'Draft pull requests are not supported' }];
    github.intercept = (line) =>
      line === opening && [422, { message: 'Validation Failed', errors }];
    await expect(it.act(step)).rejects.toThrow('422: Validation Failed; Draft pull');
    expect(await repo.git('branch', '--list', 'lost')).toBe('');

    github.intercept = (line) => line === opening && [503, {}];
    await expect(it.act(step)).rejects.toMatchObject({ code: 'unavailable' });
    expect(await it.state(step)).toBe('incomplete');

    github.intercept = () => null;
    github.afterActing = (line) => line === opening && 'drop';
    await expect(it.act(step)).rejects.toMatchObject({ code: 'unavailable' });
    repo.close(pullFrom('lost')[0]);
    await it.act(step);
    expect(await it.state(step)).toBe('landed');
    expect(pullFrom('lost')).toHaveLength(1);
  });

  test("updates the open one for its branch, and overwrites nobody's work", async () => {
    await shared
      .using('github.pullRequest')
      .act(await shared.using('github.pullRequest').plan({ branch: 'weekly' }));
    const [pull] = pullFrom('weekly');
    const earlier = pull.head.sha;
    Object.assign(pull, { title: 'Their title', body: `Their note\n\n${pull.body}` });
    const next = await world.deliver({ workspace: { git: repo.path } }, 'echo 2 > a');
    const it = next.using('github.pullRequest');

    const step = await it.land({ branch: 'weekly' });

    expect(step).toMatchObject({ action: 'update the pull request', reversible: false });
    expect(pullFrom('weekly')).toMatchObject([
      { title: 'Their title', body: expect.stringMatching(/^Their note/) },
    ]);
    expect(pull.body).toContain(next.goal.id);
    expect(pull.body).not.toContain(shared.goal.id);
    expect(await repo.git('rev-parse', 'weekly^{tree}', 'weekly^')).toBe(
      `${next.artifact.tree}\n${earlier}`,
    );

    await repo.push({ b: 'theirs\n' }, 'weekly');
    await expect(it.plan({ branch: 'weekly' })).rejects.toThrow("not Countersign's");
    await expect(it.preflight({ branch: 'main', base: 'weekly' })).rejects.toMatchObject({
      code: 'conflict',
    });
    await expect(it.preflight({ base: 'nowhere' })).rejects.toThrow('has no branch nowhere');
    const onTop = await world.deliver(
      { workspace: { git: repo.url, ref: 'weekly' } },
      'echo 3 > a',
    );
    const adding = onTop.using('github.pullRequest');
    await adding.act(await adding.plan({ branch: 'weekly' }));
    expect(await repo.git('show', 'weekly:a', 'weekly:b')).toBe('3\ntheirs');
    expect(pull.body).toContain(onTop.goal.id);
  });

  test("from someone's clone, needs the repository's name and publishes no other commit", async () => {
    const own = await github.repository({ a: 'one\n' });
    const given = { repository: own.name };
    const workspace = { git: own.clone.path };
    const it = (
      await world.deliver(
        { workspace, adopt: [{ capability: 'github.pullRequest', with: given }] },
        'echo 1 > a',
      )
    ).using('github.pullRequest');
    await expect(it.preflight()).rejects.toThrow('repository: OWNER/REPO');

    await it.act(await it.plan(given));

    expect(own.pulls()).toHaveLength(1);
    expect(await own.clone.git('branch')).toBe('* main');
    await own.clone.commit('Not pushed');
    const adopt = [{ capability: 'github.pullRequest', with: given }];
    await expect(world.frozen({ workspace, adopt })).rejects.toThrow(
      'commits that nobody approved',
    );
  });
});

test("github.comment is found by its step's marker on any page, and its undo deletes it", async () => {
  const issue = repo.addIssue({ title: 'It crashes', labels: [{ name: 'bug' }] });
  for (const body of ['Me too', 'Same', 'Done']) repo.addComment(issue, body, { login: 'sam' });
  github.mostPerPage = 2;
  const agents = (more) => shared.using('github.comment', { artifact: null, ...more });
  const input = { issue: issue.number, body: 'Done' };

  const step = await agents().land(input);

  expect(await agents({ key: 'gate/1' }).state(step)).toBe('absent');
  const seen = await read({ issue: issue.number });
  expect(seen).toMatchObject({ labels: ['bug'], isPullRequest: false, commentsCut: false });
  expect(seen.comments.map(({ hasMarker }) => hasMarker)).toEqual([false, false, false, true]);
  await agents({ undoing: await agents().readBack(step) }).land(step.input, true);
  expect(repo.comments.map(({ body }) => body)).toEqual(['Me too', 'Same', 'Done']);
});

test("an agent's own plan comments on a listed repository, once it is approved", async () => {
  const { number: issue } = repo.addIssue({ title: 'Why?' });
  const { db } = world;
  await define(db, {
    kind: 'settings',
    selfApproval: true,
    repositories: [`${github.origin}/${repo.name}`],
  });
  const env = { HUB_TOKEN: github.token };
  const { commit, admin, goalId, dependencies } = await kernelBench(db, {
    goal: { connections: ['hub'] },
    env,
  });
  const input = { repository: repo.name, issue, body: 'Because.' };
  const posted = () => repo.comments.filter((comment) => comment.issue === issue);

  await commit([{ capability: 'github.comment', input }]);
  expect(posted()).toEqual([]);
  const { id, digest } = await db.gate.findFirstOrThrow({ where: { goalId } });
  await castVote(admin, { id, digest, verb: 'approve', comment: '' });
  await takeStep(dependencies, { goalId, gateId: id, index: 0 }, new AbortController().signal);

  expect(posted()).toMatchObject([
    { body: expect.stringMatching(/^Because\.\n\n<!-- countersign:/) },
  ]);
});

test('a pull request that is closed gets one follow-up Receipt, however many workers poll', async () => {
  const { db, dependencies, admin } = world;
  const { goal, digest, using } = await world.deliver(
    { workspace: { git: repo.url } },
    'echo 4 > a',
  );
  const it = using('github.pullRequest');
  const step = await it.plan();
  await it.act(step);
  const { detail, output } = await it.readBack(step);
  const content = {
    version: 1,
    gate: 'gate',
    index: 0,
    artifact: digest,
    step,
    status: 'confirmed',
    detail,
    output,
  };
  await withGoal(db, goal.id, (tx) => record(tx, goal.id, 0, { type: 'effect.ended', content }));
  await closeRun(dependencies, { goalId: goal.id, run: 0, ending: null });
  const webhook = { url: github.origin, secret: { env: 'WRONG' } };
  await define(db, { kind: 'channel', name: 'hook', webhook });
  const from = github.requests.length;
  async function pollWhenDue() {
    await db.trackedPullRequest.updateMany({ data: { dueAt: new Date(0) } });
    await Promise.all([1, 2, 3].map(() => pollPullRequests(dependencies, 60_000)));
    return db.trackedPullRequest.findFirst();
  }

  await pollWhenDue();
  await pollWhenDue();
  await pollPullRequests(dependencies, 60_000);
  github.intercept = () => [500, {}];
  const { failures, dueAt } = await pollWhenDue();
  expect(failures).toBe(1);
  expect(dueAt.getTime() - Date.now()).toBeGreaterThan(60_000);
  github.intercept = () => null;
  repo.close(pullFrom(output.branch)[0]);
  expect(await pollWhenDue()).toBeNull();

  expect(github.requests.slice(from).map(({ status }) => status)).toEqual([200, 304, 500, 200]);
  const [first, followUp, ...more] = await db.receipt.findMany({ orderBy: { number: 'asc' } });
  expect(more).toEqual([]);
  expect((await showReceipt(admin, goal.id, followUp.number)).signature.receipt).toMatchObject({
    outcome: 'closed',
    follows: first.digest,
    effects: [],
    pullRequest: { url: output.url, mergeCommit: null, headIsOurs: true },
  });
  expect(await db.announcement.findMany()).toMatchObject([
    { content: { notice: { type: 'goal.closed', goalId: goal.id, run: 1 } } },
  ]);
  await expect(requestRevert(admin, goal.id)).rejects.toThrow('left to revert');
});
