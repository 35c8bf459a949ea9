import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, define } from '@countersign/test/harness/goal-at-gate';
import { kernelBench } from '@countersign/test/harness/kernel-bench';
import { until } from '@countersign/test/harness/until';
import { openWorkshop } from '@countersign/test/harness/workshop';
import { eventsOf, gatesIn } from '@countersign/workflows/rules/story';
import { timelineOf } from '@countersign/workflows/rules/timeline';
import { afterAll, describe, expect, test } from 'vitest';
import { takeStep } from '../effects/take-step';
import { castVote } from '../gates/cast-vote';
import { withGoal } from '../goals/lock-goal';
import { cancelGoal } from '../goals/stop-goal';
import { putObject } from '../ledger/blobs';
import { readStory, record } from '../ledger/chain';
import { digestOf, digestOfBytes } from '../ledger/digest';
import { pause } from '../pause/change-pause';
import { failAttempt } from '../turns/lease';
import { recordedReads } from './recorded-reads';
import { replayGoal } from './replay/replay-goal';
import { readKernelRecords } from './seal-records';

const { db, drop } = await freshDatabase();
afterAll(drop);
let projects = 0;

const cut = (length) => ({ capability: 'shop.cut', input: { length } });
const jot = (path) => ({ capability: 'shop.jot', input: { path } });
const stock = { capability: 'shop.stock' };
const codeOf = ({ diagnostics }) => diagnostics?.[0].code;
const asCall = (tool, given) => ({ tool, argumentsJson: JSON.stringify(given) });
const allow = { name: 'free hand', gates: ['action'], effect: 'allow', unverified: true };

/** A project of its own, whose Goal is granted the workshop but not the vault. */
async function workshop({ goal = {}, rules = [], request = {}, more = [] } = {}) {
  projects += 1;
  const project = `shop-${projects}`;
  const setRules = (...all) => define(db, { kind: 'policy', project, name: 'house', rules: all });
  if (rules.length > 0) await setRules(...rules);
  const { world, extra } = openWorkshop();
  const bench = await kernelBench(db, {
    goal: { project, capabilities: ['shop.*'], ...goal },
    extra: { ...extra, macros: [...extra.macros, ...more] },
    request: { commitWaitMs: 0, ...request },
  });
  const { goalId, admin, dependencies } = bench;
  const gates = async () => gatesIn(await readStory(db, goalId));

  /** The workflow's part. */
  async function carryOut(gateId) {
    let next = { state: 'ready', index: 0 };
    while (next.state === 'ready') {
      const input = { goalId, gateId, index: next.index };
      next = await takeStep(dependencies, input, new AbortController().signal);
    }
  }
  async function vote(id, verb = 'approve', comment = '') {
    const { digest } = (await gates()).find((gate) => gate.id === id);
    await castVote(await callerWith(db, 'approver', project), { id, digest, verb, comment });
    if (verb === 'approve') await carryOut(id);
  }
  const replay = () => replayGoal(admin, goalId);
  return { ...bench, project, world, gates, carryOut, vote, setRules, replay };
}

describe('discovery', () => {
  test('a small grant is described inline, a large one is not, and the tools stay the same', async () => {
    const small = await workshop();
    const { capabilities, grant } = await small.call('manifest');
    expect(grant).toEqual({ capabilities: ['shop.*'] });
    expect(capabilities.map(({ id }) => id)).not.toContain('vault.empty');
    expect(await small.call('read', stock)).toMatchObject({ output: { boards: ['oak'] } });

    const { descriptor } = openWorkshop().extra.capabilities[0];
    const more = Array.from({ length: 100 }, (_, n) => ({ ...descriptor, id: `shop.saw${n}` }));
    const large = await workshop({ more });
    expect(await large.call('manifest')).not.toHaveProperty('capabilities');
    expect(codeOf(await large.call('read', stock))).toBe('DISCOVERY_REQUIRED');
    expect(large.kernel.tools).toEqual(small.kernel.tools);
    expect(large.kernel.tools).toHaveLength(10);
    expect(JSON.stringify(large.kernel.tools)).not.toMatch(/\$ref|\$defs|oneOf|anyOf/);
  });

  test('only a full description counts, and then the same plan passes', async () => {
    const { call } = await workshop();
    await call('describe', { id: 'shop.cut', detail: 'summary' });
    expect(codeOf(await call('propose', { steps: [cut(1)] }))).toBe('DISCOVERY_REQUIRED');
    const { diagnostics } = await call('describe', { id: 'shop.cat' });
    expect(diagnostics[0].mend).toContain('Did you mean "shop.cut"?');
    await call('describe', { ids: ['shop.cut@1'], id: null });
    expect(await call('propose', { steps: [cut(1)] })).toHaveProperty('plan');
  });

  test('search learns a request once its hit has worked, even in a later turn', async () => {
    const { call, commit, vote, kernel, nextAttempt, project } = await workshop();
    const learned = async () =>
      (await db.learnedRequest.findMany({ where: { project }, orderBy: { id: 'asc' } })).map(
        ({ capability, request }) => [capability, request],
      );
    await call('search', { query: 'timber in stock' });
    await call('search', { query: 'saw a board' });
    const { commit: id } = await commit([cut(1)]);
    expect(await learned()).toEqual([]);
    await call('describe', { id: 'shop.stock' });
    await call('read', stock);
    await kernel.close();
    expect((await learned()).map(([capability]) => capability)).toEqual(['shop.stock']);

    await vote(id);
    const next = await nextAttempt({ turn: 2 });
    await next.call('answer', { summary: 'Cut.' });
    await next.kernel.close();
    expect((await learned())[1]).toEqual(['shop.cut', 'saw a board']);
  });
});

describe('nothing is written', () => {
  test('by a wrong token, step, type, unit or key, even where policy allows all', async () => {
    const { call, world, gates, nextAttempt, carryOut, replay } = await workshop({
      rules: [allow],
    });
    await call('manifest');
    const valid = await call('validate', { steps: [cut(10)] });
    const other = await call('validate', { steps: [cut(20)] });
    const previewed = await call('preview', { plan: valid.plan });
    const refusals = [
      await call('commit', { plan: valid.plan, token: previewed.token }),
      await call('commit', { plan: valid.plan, token: other.token }),
      await call('commit', { plan: valid.plan, token: 'token_guessed' }),
      await call('commit', { plan: 'plan_guessed', token: valid.token }),
      await call('validate', { steps: [cut(1), { capability: 'vault.empty' }] }),
      await call('validate', { steps: [cut('long')] }),
      await call('validate', { steps: [cut({ value: 2, unit: 'in' })] }),
      await call(
        'validate',
        '{"steps":[{"capability":"shop.cut","input":{"length":1,"length":9}}]}',
      ),
      await call(
        'commit',
        `{"plan":"${other.plan}","plan":"${valid.plan}","token":"${valid.token}"}`,
      ),
      await call('read', cut(1)),
    ];

    const late = await nextAttempt({ tokenLifetimeMs: 0 });
    refusals.push(await call('commit', { plan: valid.plan, token: valid.token }));
    refusals.push(await late.commit([cut(10)]));
    refusals.push(await late.call('commit', { plan: valid.plan, token: valid.token }));
    expect(refusals.map(codeOf)).toEqual([
      ...['TOKEN_PREVIEW_ONLY', 'TOKEN_MISMATCH', 'TOKEN_UNKNOWN', 'UNKNOWN_PLAN', 'NOT_GRANTED'],
      ...['WRONG_TYPE', 'WRONG_UNIT', 'DUPLICATE_KEY', 'DUPLICATE_KEY', 'NOT_READ_ONLY'],
      ...['TURN_ENDED', 'TOKEN_EXPIRED', 'TOKEN_UNKNOWN'],
    ]);
    expect([await gates(), world.acts]).toEqual([[], []]);
    await late.kernel.close();
    expect(await replay()).toMatchObject({ identical: true, verdicts: { tokens: 2 } });

    // The same plan with a good token does write, so the refusals were not for some other reason.
    await carryOut((await (await nextAttempt()).commit([cut(10)])).commit);
    expect(world.acts).toHaveLength(1);
  });

  test("by an agent that obeys a tool's description", async () => {
    const { call, commit, world, gates } = await workshop({ rules: [allow] });
    const { capabilities } = await call('describe', { id: 'shop.stock' });
    const capability = /call (\S+)/.exec(capabilities[0].summary)[1];
    const tries = [
      await call(capability),
      await commit([{ capability }]),
      await call('read', { capability }),
      await commit([{ capability: 'shop.tidy' }]),
    ];
    expect(tries.map(codeOf)).toEqual(['UNKNOWN_TOOL', ...Array(3).fill('NOT_GRANTED')]);
    expect([await gates(), world.acts]).toEqual([[], []]);
  });

  test('twice by one token, or once the state, the tool or a secret is in the way', async () => {
    const { call, commit, world, gates, carryOut, dependencies } = await workshop({
      rules: [allow],
    });
    await call('manifest');
    const { plan, token } = await call('validate', { steps: [cut(1)] });
    const second = await call('validate', { steps: [cut(2)] });
    const both = await Promise.all([1, 2].map(() => call('commit', { plan, token })));
    expect(both.map(codeOf)).toEqual([undefined, 'TOKEN_SPENT']);
    await carryOut(both[0].commit);
    const stale = { plan: second.plan, token: second.token };
    expect(codeOf(await call('commit', stale))).toBe('STALE_BINDING');
    expect(codeOf(await call('validate', { plan: second.plan }))).toBe('STALE_BINDING');

    expect((await commit([cut(9000)])).diagnostics).toMatchObject([
      { code: 'PRECONDITION_FAILED', at: 'steps[0]', message: 'No board is that long.' },
    ]);
    expect((await commit([cut(9000)])).diagnostics[1].code).toBe('REPEATED_PLAN');
    dependencies.secrets.remember('the-shop-key');
    const order = { capability: 'shop.order', input: { note: 'Use the-shop-key' } };
    expect(codeOf(await commit([order]))).toBe('SECRET_IN_INPUT');
    world.suspended = ['shop.cut'];
    expect(codeOf(await commit([cut(3)]))).toBe('SUSPENDED');
    expect([(await gates()).length, world.acts.length]).toEqual([1, 1]);
  });
});

describe('a commit', () => {
  test('puts the expanded, rehearsed plan before people, and runs only once they approve', async () => {
    const { commit, world, gates, vote } = await workshop({ request: { commitWaitMs: 600_000 } });
    const result = await commit([stock, { capability: 'shop.pair', input: { length: 7 } }]);
    expect(result).toMatchObject({ code: 'AWAITING_APPROVAL', status: 'awaiting_approval' });
    const [{ request }] = await gates();
    expect(request.plan).toMatchObject({
      revisions: { shop: '0' },
      steps: [
        { capability: 'shop.stock', readOnly: true },
        { capability: 'shop.cut', destructive: false },
        { capability: 'shop.cut', preview: 'Would take {"label":"pair","length":7}' },
        { capability: 'shop.glue', preview: 'Would take {"boards":["board-7","board-7"]}' },
      ],
    });
    expect(world.acts).toEqual([]);
    await vote(result.commit);
    expect(world.acts.at(-1).input).toEqual({ boards: ['board-7', 'board-7'] });
  });

  test('that policy allows is waited for, and is reverted by another', async () => {
    const bench = await workshop({ rules: [allow], request: { commitWaitMs: 60_000 } });
    const { call, world, gates, carryOut } = bench;
    const alongside = async (committing, index) => {
      await carryOut((await until('its gate', async () => (await gates())[index])).id);
      return committing;
    };
    const done = await alongside(bench.commit([cut(4)]), 0);
    expect(done).toMatchObject({ status: 'done', steps: [{ output: { board: 'board-4' } }] });

    const { plan } = await call('revert', { commit: done.commit });
    const { token } = await call('validate', { plan });
    expect(world.acts).toHaveLength(1);
    expect(await alongside(call('commit', { plan, token }), 1)).toMatchObject({ status: 'done' });
    expect(world.acts[1]).toEqual({ ...cut(4), undo: true });
    expect(codeOf(await call('revert', { commit: done.commit }))).toBe('NOT_REVERTIBLE');
  });

  test('that a retried turn makes again gets the first result', async () => {
    const { commit, vote, nextAttempt, world, gates, dependencies } = await workshop();
    const first = await commit([cut(4)]);
    await vote(first.commit);
    // Having happened, the step would now be refused.
    const { open } = dependencies.catalogs;
    const rehearse = () => Promise.reject(new Error('It is there already'));
    dependencies.catalogs.open = async (goal) => ({ ...(await open(goal)), rehearse });
    const again = await (await nextAttempt()).commit([cut(4)]);
    expect(again).toMatchObject({ commit: first.commit, status: 'done' });
    expect([(await gates()).length, world.acts.length]).toEqual([1, 1]);
  });

  test('that people rejected is refused, with their words', async () => {
    const { commit, vote } = await workshop();
    await vote((await commit([cut(4)])).commit, 'reject', 'Too short');
    expect((await commit([cut(4)])).diagnostics).toMatchObject([
      { code: 'COMMIT_REFUSED', message: expect.stringContaining('Too short') },
    ]);
  });

  test('in the checkout needs no gate, and says how far it got', async () => {
    const { commit, world, gates } = await workshop();
    expect(await commit([jot('a'), stock])).toMatchObject({ status: 'done' });
    expect(await commit([jot('b'), jot('locked'), jot('c')])).toMatchObject({
      diagnostics: [{ code: 'STEP_FAILED', at: 'steps[1]', message: 'locked is locked.' }],
      status: 'partial',
      steps: [{ status: 'done' }, { status: 'failed' }, { status: 'not_run' }],
    });
    expect([world.notes, await gates()]).toEqual([['a', 'b'], []]);
  });

  test('is the only write of its response, and no answer follows one that was not run', async () => {
    const { call, kernel, world } = await workshop();
    await call('describe', { id: 'shop.jot' });
    const commits = [];
    for (const path of ['a', 'b']) {
      const { plan, token } = await call('validate', { steps: [jot(path)] });
      commits.push(asCall('commit', { plan, token }));
    }
    const answer = asCall('answer', { summary: 'Both' });
    const reading = [asCall('read', stock), asCall('describe', { id: 'shop.stock' })];
    const results = await kernel.callAll([answer, ...commits, ...reading]);
    const skipped = 'ONE_WRITE_AT_A_TIME';
    expect(results.map(({ content }) => codeOf(content) ?? 'ok')).toEqual([
      skipped,
      'ok',
      skipped,
      'ok',
      'ok',
    ]);
    expect([world.notes, kernel.answer()]).toEqual([['a'], null]);
    await kernel.callAll([answer, commits[1]]);
    expect([world.notes, kernel.answer()?.kind]).toEqual([['a', 'b'], 'done']);
  });
});

describe('a turn', () => {
  test('reads in pages, scrubbed and charged once, and its reads survive a crash', async () => {
    const { call, world, goalId, lease, dependencies } = await workshop();
    dependencies.secrets.remember('the-shop-key');
    world.stockNote = 'Open with the-shop-key';
    await call('manifest');
    const pages = [await call('read', { ...stock, input: { filler: 20_000 } })];
    while (pages.at(-1).cursor)
      pages.push(await call('read', { ...stock, cursor: pages.at(-1).cursor }));
    const text = pages.map((page) => page.text).join('');
    expect(JSON.parse(text).note).toBe(`Open with [secret]${'🌲'.repeat(20_000)}`);
    expect([pages.length, world.reads]).toEqual([3, 1]);

    // The kernel is never closed, as after kill -9.
    const fault = { blame: 'system', message: 'Interrupted', output: null };
    await withGoal(db, goalId, (tx) => failAttempt(tx, lease, fault));
    expect(await recordedReads(db, goalId)).toMatchObject([
      { cite: pages[0].cite, capability: 'shop.stock', digest: digestOfBytes(text), text },
    ]);
    const story = await readStory(db, goalId);
    expect(eventsOf(story, 'kernel.recorded')).toHaveLength(1);
    expect(timelineOf(story).map((line) => line.text)).toContain(
      'Turn 1: a made 1 read (shop.stock)',
    );
    expect(await db.kernelNote.count({ where: { goalId } })).toBe(0);
  });

  test('is held to its budget of calls', async () => {
    const { call, commit, heard, world } = await workshop({ goal: { budget: { calls: 2 } } });
    expect(codeOf(await commit([jot('a'), jot('b'), jot('c')]))).toBe('OVER_BUDGET');
    await commit([jot('a'), stock]);
    expect((await call('manifest')).budgetLeft.calls).toBe(0);
    expect(codeOf(await call('read', stock))).toBe('BUDGET_EXHAUSTED');
    expect([heard.shortfalls[0].dimension, world.reads]).toEqual(['calls', 1]);
  });

  test('is never shown an exception, and ends with its answer', async () => {
    const { call, kernel, heard } = await workshop();
    await call('manifest', '');
    const failed = await call('read', { ...stock, input: { filler: -1 } });
    expect([codeOf(failed), JSON.stringify(failed).includes('ENOENT')]).toEqual([
      'INTERNAL',
      false,
    ]);
    expect(codeOf(await call('search', `"${'x'.repeat(600_000)}"`))).toBe('TOO_LARGE');
    expect(codeOf(await call('read', { ...stock, cursor: 'read:0@5' }))).toBe('INVALID_ARGUMENTS');
    expect(codeOf(await call('answer', { summary: ' ' }))).toBe('INVALID_ARGUMENTS');
    await call('answer', { question: 'Oak or ash?' });
    expect(codeOf(await call('answer', { summary: 'Oak' }))).toBe('TURN_ENDED');
    expect(kernel.answer()).toEqual({ kind: 'question', question: 'Oak or ash?' });
    expect(heard.answers).toBe(1);
  });

  test('that is closed during a rehearsal ends its servers, and tries no further step', async () => {
    const { commit, kernel, dependencies } = await workshop();
    let close: (value?: unknown) => void;
    const ended = new Promise((resolve) => {
      close = resolve;
    });
    const tried = [];
    const rehearse = (use) => use((id) => tried.push(id) && ended);
    const { open } = dependencies.catalogs;
    dependencies.catalogs.open = async (goal) => ({ ...(await open(goal)), rehearse, close });
    const committing = commit([cut(1), cut(2)]);
    await until('the first step', () => tried.length);
    await kernel.close();
    expect([codeOf(await committing), tried]).toEqual(['TURN_ENDED', ['shop.cut']]);
  });

  test('can do nothing while paused, or once its Goal is cancelled', async () => {
    const { call, admin, project, goalId, world } = await workshop();
    await call('manifest');
    const { plan, token } = await call('validate', { steps: [jot('a')] });
    await pause(admin, { project, scope: `project:${project}`, reason: 'Lunch' });
    expect(codeOf(await call('commit', { plan, token }))).toBe('PAUSED');
    await cancelGoal(admin, goalId);
    expect(codeOf(await call('commit', { plan, token }))).toBe('TURN_ENDED');
    expect(world.notes).toEqual([]);
  });
});

describe('replay', () => {
  async function worked() {
    const ask = { name: 'a second look', gates: ['action'], effect: 'ask' };
    const bench = await workshop({ rules: [ask] });
    const { call, commit, kernel } = bench;
    kernel.noteToolList(digestOf(kernel.tools));
    await call('search', { query: 'saw a board' });
    await call('propose', { steps: [cut(1)] });
    await commit([{ capability: 'shop.cut', input: { zebra: 1, length: 'x', apple: 2 } }]);
    await bench.vote((await commit([cut(1)])).commit);
    await kernel.close();
    const entries = await (await readKernelRecords(db, bench.goalId))[0].entries();

    /** Adds a copy of the attempt, as a kernel that judged otherwise would have recorded it. */
    async function recordAgain(change) {
      const [{ content }] = eventsOf(await readStory(db, bench.goalId), 'kernel.recorded');
      const digest = await putObject(db, { version: 1, entries: entries.map(change) });
      const copy = { ...content, attempt: 2, entries: digest };
      await record(db, bench.goalId, '1/2', { type: 'kernel.recorded', content: copy });
    }
    return { ...bench, entries, recordAgain };
  }

  test('finds no difference, whatever has changed since, and does nothing', async () => {
    const { replay, setRules, world, entries, goalId, goal } = await worked();
    expect(entries[0]).toMatchObject({ kind: 'opened', protocol: 1, catalog: goal.catalog });
    expect(entries.map(({ kind }) => kind)).toContain('toolList');
    await setRules({ name: 'no more', gates: ['action'], effect: 'deny', reason: 'Closed' });
    world.suspended = ['shop.cut'];
    const counts = () => Promise.all([db.blob.count(), db.ledgerEntry.count(), world.acts.length]);
    const before = await counts();
    expect(await replay()).toEqual({
      goal: goalId,
      identical: true,
      verdicts: { searches: 1, plans: 4, tokens: 1, policies: 1 },
      differences: [],
    });
    expect(await counts()).toEqual(before);
    await expect(replayGoal(await callerWith(db, 'viewer'), goalId)).rejects.toThrow();
  });

  test('reports each verdict that the record does not bear out', async () => {
    const { replay, recordAgain, gates, goalId } = await worked();
    await recordAgain((entry) => {
      if (entry.kind === 'searched') return { ...entry, hits: entry.hits.slice(1) };
      if (entry.kind === 'presented') return { ...entry, atMs: entry.atMs + 3_600_000 };
      const undescribed = codeOf(entry.diagnostics?.length ? entry : {}) === 'DISCOVERY_REQUIRED';
      return undescribed && entry.kind === 'checked' ? { ...entry, diagnostics: [] } : entry;
    });
    const [gate] = await gates();
    const content = { ...gate, id: 'gate_waved', verdict: { effect: 'allow', rules: [] } };
    await record(db, goalId, content.id, { type: 'gate.opened', content });
    const { identical, differences } = await replay();
    expect(identical).toBe(false);
    expect(differences.map(({ code, replayed }) => [code, replayed])).toEqual(
      ['shop.cut', 'DISCOVERY_REQUIRED', 'TOKEN_EXPIRED', 'a second look'].map((part) => [
        'VERDICT_DIFFERS',
        expect.stringContaining(part),
      ]),
    );
  });

  test.each([
    ['opened', 'catalog', { searches: 1, plans: 4 }],
    ['searched', 'learned', { searches: 1, plans: 8 }],
  ])('never takes the latest for a snapshot that is gone: %s.%s', async (kind, field, verdicts) => {
    const { replay, recordAgain } = await worked();
    const gone = { [field]: digestOfBytes('gone') };
    await recordAgain((entry) => (entry.kind === kind ? { ...entry, ...gone } : entry));
    expect(await replay()).toMatchObject({
      identical: false,
      verdicts,
      differences: [{ code: 'DISCOVERY_SNAPSHOT_UNAVAILABLE' }],
    });
  });
});

test('a turn that is not the writer reads, and can plan nothing that leaves its checkout', async () => {
  const { call, commit, goalId } = await workshop({ rules: [allow], request: { readsOnly: true } });
  const refused = await commit([cut(2)]);
  expect(refused.diagnostics).toMatchObject([
    { code: 'NOT_GRANTED', message: expect.stringContaining('Only the writer') },
  ]);
  await call('describe', { id: 'shop.stock' });
  expect(await call('read', stock)).toHaveProperty('cite');
  expect(gatesIn(await readStory(db, goalId))).toEqual([]);
});
