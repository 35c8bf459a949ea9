import { fromGitHub, fromStandard } from '@countersign/test/harness/hooks';
import { pushedWatch, type TriggerBench, triggerBench } from '@countersign/test/harness/triggers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { append } from '../ledger/chain';
import { markerOf } from '../packs/github/markdown';
import { answerHooks } from './answer-hooks';
import { whyOurOwn } from './own-effect';
import { ROOM, receiveHook } from './receive-hook';
import { isSigned } from './signatures';

let bench: TriggerBench;
const secret = { env: 'HOOK_SECRET' };
const [issues, rooms] = ['default/playbook/issues', 'default/watch/rooms/sensors'];

beforeAll(async () => {
  bench = await triggerBench();
  const playbook = { kind: 'playbook', inputs: { text: 'string' }, goal: { title: 'Look' } };
  const given = { with: { text: `\${{ event.text }}` }, when: 'has(event.text)' };
  const triggers = ['github', 'github', 'standard'].map((verify) => ({
    webhook: { verify, secret },
    ...given,
  }));
  await bench.apply({ ...playbook, name: 'issues', triggers });
  await bench.apply({
    ...playbook,
    name: 'unset',
    triggers: [{ webhook: { verify: 'github', secret: { env: 'UNSET' } } }],
  });
  await bench.apply(pushedWatch);
});
afterAll(() => bench.drop());

const receive = (path: string, init, waitMs?: number) =>
  receiveHook(bench.db, path.split('/'), new Request('http://127.0.0.1/', init), waitMs).catch(
    (error) => error,
  );
const work = () => answerHooks(bench.tools, new AbortController().signal);

/** With a worker at hand for as long as it takes. */
async function send(path: string, init) {
  let answer = null;
  void receive(path, init).then((value) => {
    answer = value;
  });
  while (!answer) await work();
  return answer;
}

it('agrees with the examples that GitHub and Standard Webhooks publish', () => {
  const signature = 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17';
  const github = { signature, delivery: null };
  expect(
    isSigned('github', "It's a Secret to Everybody", { github }, Buffer.from('Hello, World!')),
  ).toBe(true);
  const signatures = 'v1a,AAAA v1,b2xk v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=';
  const standard = { id: 'msg_p5jXN8AQM9LWM0D4loKWxJek', timestamp: '1614265330', signatures };
  const signs = (body: string) =>
    isSigned('standard', 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw', { standard }, Buffer.from(body));
  expect([signs('{"test": 2432232314}'), signs('{"test":2432232314}')]).toEqual([true, false]);
});

it('starts one Goal for one body, whatever its delivery id or content type', async () => {
  const event = { text: '$(id) "a" + b\nü' };
  const form = new URLSearchParams({ payload: JSON.stringify(event) }).toString();
  const answers = await Promise.all(
    [event, event, event, form, form].map((body) => send(issues, fromGitHub(body))),
  );
  const runs = await bench.runsOf('issues');
  expect(runs).toMatchObject([{ status: 'started', order: { inputs: event } }]);
  expect(answers).toEqual(Array(5).fill({ result: 'started', reason: null, goal: runs[0].goalId }));
  expect(await bench.db.hookRequest.count()).toBe(0);
});

it('gives an event to a later trigger when an earlier one reads a field that it lacks', async () => {
  const triggers = ['event.action == "labeled"', 'event.ref == "main"'].map((when) => ({
    webhook: { verify: 'github', secret },
    when,
  }));
  await bench.apply({ kind: 'playbook', name: 'either', triggers, goal: { title: 'Look' } });
  const answerTo = (event) => send('default/playbook/either', fromGitHub(event));
  expect(await answerTo({ ref: 'main' })).toMatchObject({ result: 'started' });
  expect(await answerTo({ ref: 'other' })).toMatchObject({
    result: 'skipped',
    reason: expect.stringContaining('action'),
  });
});

it('tells Standard Webhooks apart by their id', async () => {
  for (const id of ['a', 'a', 'b']) {
    expect(await send(rooms, fromStandard(id, { id: 'r1', heat: 1 }))).toMatchObject({
      result: 'pushed',
    });
  }
  expect(await bench.db.watchPush.count()).toBe(2);
});

it.each([
  ['another secret', issues, () => fromGitHub({ text: 'x' }, 'other'), { code: 'unauthenticated' }],
  [
    'a changed body',
    issues,
    () => ({ ...fromStandard('c', {}), body: '{"text":"x"}' }),
    { code: 'unauthenticated' },
  ],
  ['no signature', issues, () => ({ method: 'POST', body: '{}' }), { code: 'unauthenticated' }],
  ['the other scheme', rooms, () => fromGitHub({}), { code: 'unauthenticated' }],
  [
    'an old timestamp',
    issues,
    () => fromStandard('d', { text: 'x' }, new Date(Date.now() - 310_000)),
    { code: 'unauthenticated' },
  ],
  [
    'a future timestamp',
    issues,
    () => fromStandard('d', { text: 'x' }, new Date(Date.now() + 310_000)),
    { code: 'unauthenticated' },
  ],
  ['no such Playbook', 'default/playbook/none', () => fromGitHub({}), { code: 'not_found' }],
  ['no such source', 'default/watch/rooms/none', () => fromGitHub({}), { code: 'not_found' }],
  ['a NUL in the path', 'default/playbook/\0', () => fromGitHub({}), { code: 'not_found' }],
  ['too much', issues, () => fromGitHub(' '.repeat(2 ** 20 + 1)), { code: 'too_large' }],
  ['no JSON', issues, () => fromGitHub('Hello'), { code: 'invalid' }],
  [
    'an unset secret',
    'default/playbook/unset',
    () => fromGitHub({}),
    { code: 'unavailable', message: expect.not.stringContaining('UNSET') },
  ],
  ['a ping', issues, () => fromGitHub({ zen: 'Be', hook_id: 1, text: 'x' }), { result: 'ignored' }],
  ['a false `when`', issues, () => fromGitHub({ other: 1 }), { result: 'ignored' }],
])('records no run for %s', async (_, path, request, answer) => {
  const before = await bench.db.playbookRun.count();
  expect(await send(path, request())).toMatchObject(answer);
  expect(await bench.db.playbookRun.count()).toBe(before);
});

it('keeps only so much while no worker runs, and takes it when one does', async () => {
  const text = 'x'.repeat(2 ** 20 - 100);
  const codes = [(await receive(issues, fromGitHub({ text: 'late' }), 0)).code];
  for (let sent = 0; sent <= ROOM.one.bytes; sent += 2 ** 20) {
    codes.push((await receive(issues, fromGitHub({ text }, 'other'), 0)).code);
  }
  expect(codes).toEqual([...Array(17).fill('unavailable'), 'too_many']);
  expect(await receive(rooms, fromStandard('stale', { id: 'r2', heat: 1 }), 0)).toMatchObject({
    code: 'unavailable',
  });
  await bench.db.hookRequest.updateMany({
    where: { hook: rooms },
    data: { receivedAt: new Date(0) },
  });

  const pushes = await bench.db.watchPush.count();
  await work();
  expect((await bench.runsOf('issues')).at(-1).order.inputs).toEqual({ text: 'late' });
  expect(await bench.db.watchPush.count()).toBe(pushes);
  expect((await bench.db.hookRequest.findMany()).map(({ body }) => body.length)).toEqual(
    Array(17).fill(0),
  );
});

describe("Countersign's own effects", () => {
  const comment = `Done.\n\n${markerOf('comment', 'key')}`;
  const repository = { full_name: 'Acme/app' };
  const [ours, theirs, none] = ['a', 'b', '0'].map((digit) => digit.repeat(40));
  const pull = (action: string, more = {}, repo = repository) => ({
    action,
    repository,
    pull_request: { body: markerOf('pull', ours), head: { ref: 'fix/ü', repo } },
    ...more,
  });
  const push = (branch: string, after: string, more = {}) => ({
    ref: `refs/heads/${branch}`,
    after,
    head_commit: { message: 'Fix\n\nCountersign-Goal: goal_1' },
    repository,
    ...more,
  });

  beforeAll(async () => {
    const words = { major: 1, undo: false, action: '', consequence: '', reversible: true };
    const steps = [
      {
        capability: 'github.pullRequest',
        target: '',
        input: { repository: 'acme/app', branch: 'fix/ü', commit: ours, from: null },
      },
      {
        capability: 'git.merge',
        target: 'git@example.com:acme/app.git#release',
        input: { branch: 'release' },
      },
      {
        capability: 'git.branch',
        undo: true,
        target: 'https://example.com/acme/app#old',
        input: { branch: 'old', commit: ours },
      },
    ];
    for (const step of steps) {
      const content = { step: { ...words, ...step } };
      await append(bench.db, {
        chain: 'goal_1',
        key: step.capability,
        type: 'effect.claimed',
        actor: 'system',
        content,
      });
    }
  });

  it('are a recorded skip', async () => {
    const event = { action: 'created', comment: { body: comment }, text: 'x' };
    const reason = "Countersign's own comment caused this event.";
    expect(await send(issues, fromGitHub(event))).toEqual({
      result: 'skipped',
      reason,
      goal: null,
    });
    expect((await bench.runsOf('issues')).at(-1)).toMatchObject({ status: 'skipped', reason });
  });

  it.each([
    [
      'a reply that quotes ours',
      { action: 'created', comment: { body: comment.replaceAll('\n', '\n> ') } },
      false,
    ],
    ['opening our pull request', pull('opened'), true],
    ["a fork's with a pasted marker", pull('opened', {}, { full_name: 'eve/app' }), false],
    ['labelling it', pull('labeled'), false],
    ['closing it', pull('closed'), false],
    ['our commit on it', pull('synchronize', { after: ours }), true],
    ["a person's commit on it", pull('synchronize', { after: theirs }), false],
    [
      'our new description',
      pull('edited', { changes: { body: { from: markerOf('pull', theirs) } } }),
      true,
    ],
    [
      "a person's edit",
      pull('edited', { changes: { body: { from: `${markerOf('pull', ours)} x` } } }),
      false,
    ],
    ['our push', push('fix/ü', ours), true],
    ['our commit, amended', push('fix/ü', theirs), false],
    ['our commit, merged by a person', push('main', ours), false],
    [
      'our commit in another repository',
      push('fix/ü', ours, { repository: { full_name: 'acme/b' } }),
      false,
    ],
    ['our merge', push('release', theirs), true],
    [
      'a push after our merge',
      push('release', theirs, { head_commit: { message: 'Mine' } }),
      false,
    ],
    [
      'our new branch',
      { ref: 'fix/ü', ref_type: 'branch', master_branch: 'main', repository },
      true,
    ],
    ['our deletion', push('old', none), true],
    ["a person's deletion", { ref: 'fix/ü', ref_type: 'branch', repository }, false],
  ])('are told from others: %s', async (_, event, isOurs) => {
    expect((await whyOurOwn(bench.db, event)) !== undefined).toBe(isOurs);
  });
});
