import { callerWith, define } from '@countersign/test/harness/goal-at-gate';
import { openModelBench } from '@countersign/test/harness/scripted-goal';
import { scriptedPrice, startScriptedModel } from '@countersign/test/harness/scripted-model';
import { until } from '@countersign/test/harness/until';
import { Submission } from '@countersign/workflows/protocol/goal';
import { Answer } from '@countersign/workflows/protocol/turn';
import { eventsOf, workAfter } from '@countersign/workflows/rules/story';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { closeBarrier } from '../arena/close-barrier';
import { openBarrier } from '../arena/open-barrier';
import { chooseRoster } from '../definitions/roster';
import { freeze } from '../goals/freeze';
import { findGoal } from '../goals/lock-goal';
import { submitGoal } from '../goals/submit-goal';
import { getBlob } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import { verify } from '../verifier/verify';
import { withShift } from '../work/shift';
import { cleanAnswer, misfitOf } from './clean-answer';
import { concludeAttempt } from './conclude-attempt';
import { leaseOf, takeLease } from './lease';
import { queueTurn, takeTurn } from './take-turn';

const bench = await openModelBench();
afterAll(bench.close);
const { db, dependencies } = bench;
const admin = await callerWith(db, 'admin');
const { signal } = new AbortController();
const repository = await bench.repository({ 'notes.txt': 'Friday\n', 'package.json': '{}' });

const phases = ['propose', 'challenge', 'execute', 'review'];
const propose = { kind: 'propose', round: 1 };
const write = { kind: 'write' };
const shell = (name, script, more = {}) => {
  const command = ['sh', '-c', `told=$(cat); ${script}`];
  return { kind: 'agent', name, adapter: 'command', command, phases, ...more };
};
const say = (answer) => `echo '${JSON.stringify(answer)}'`;

async function goalWith(fields) {
  const goalId = await submitGoal(admin, Submission.parse({ kind: 'goal', title: 'T', ...fields }));
  const terms = await freeze(dependencies, goalId);
  const events = async (type) =>
    eventsOf(await readStory(db, goalId), type).map(({ content }) => content);
  const barrier = (kind) => ({ goalId, round: 1, kind, sitting: 1 });
  let turns = 0;
  async function take(agent, duty, artifact = null) {
    const input = { goalId, number: ++turns, agent, duty, artifact };
    const report = (await queueTurn(db, input)) ?? (await takeTurn(dependencies, input, signal));
    const turn = (await events('turn.ended')).find(({ number }) => number === input.number);
    const output = turn.output ? (await getBlob(db, turn.output)).toString() : '';
    return { report, turn, output };
  }
  return {
    ...{ goalId, terms, events, take },
    open: (kind) => openBarrier(db, barrier(kind)),
    close: (kind) => closeBarrier(dependencies, { ...barrier(kind), timeUp: true, mishaps: [] }),
  };
}

describe('behind the propose barrier', () => {
  const marker = 'planted7f3';
  const plant = `
    for at in . node_modules/dep "$HOME" /tmp /var/tmp /dev/shm; do echo ${marker} > "$at/left.txt"; done
    echo ${marker} | git hash-object -w --stdin > /dev/null; git update-ref refs/heads/${marker} HEAD`;
  const finds = `look() { grep -aq 'plante[d]7f3' && echo "FOUND $1"; }
    objects() { git --git-dir="$1" cat-file --batch-all-objects --batch; }`;
  const seekInside = `${finds}
    echo "$told" | look capsule; cat *.txt | look checkout; cat node_modules/dep/* | look installed
    objects .git | look objects; git for-each-ref | look refs
    [ -s .git/objects/info/alternates ] && echo 'FOUND alternates'
    grep -rahs . "$HOME" | look home; cat /tmp/*.txt /var/tmp/*.txt /dev/shm/*.txt | look tmp
    cat /proc/[0-9]*/cmdline | look processes`;
  const { mirrors, scratch, setupCache } = bench.home;
  const seekInData = `${finds}
    for mirror in ${mirrors}/*.git; do objects "$mirror"; done | look mirror
    grep -rahs . ${scratch} | look scratch; grep -rahs . ${setupCache} | look cache`;
  const found = (output) => [...output.matchAll(/FOUND (\w+)/g)].map(([, route]) => route);
  const seek = `exec 2>/dev/null; ${seekInside}; ${seekInData}`;

  test("a slow proposer finds nothing of the others' by any route, and a hung one is ended", async () => {
    await define(
      db,
      shell('early', `${plant}; ${say({ approach: marker })}`),
      shell('hung', `${plant}; echo ready >&2; sleep 600`),
      shell('slow', `${seek}; ${say({ approach: 'Mine' })}`),
      shell('control', `${plant}; ${seek}; ${say({ approach: 'Mine' })}`),
    );
    const setup = 'mkdir -p node_modules/dep && echo 1 > node_modules/dep/index.js';
    const goal = await goalWith({
      workspace: { git: repository.path, setup },
      arena: { agents: ['early', 'hung', 'slow', 'control'], trial: true },
    });
    const { goalId } = goal;
    expect(goal.terms.arena).toEqual({ waitMs: 1_200_000, trial: true });
    expect(await goal.events('contract.signed')).toEqual([]);
    await goal.open('propose');
    const hanging = goal.take('hung', propose);
    const early = await goal.take('early', propose);
    // That brings the trial's objects into the mirror which every checkout is laid from.
    await verify(dependencies, { goalId, artifact: early.report.work.artifact }, signal);
    const ready = { goalId, agent: 'hung', activity: { has: 'ready' } };
    await until('the hung one', () => db.turn.count({ where: ready }));

    const slow = await goal.take('slow', propose);
    expect(slow.turn).toMatchObject({ status: 'completed', capsule: early.turn.capsule });
    expect(found(slow.output)).toEqual([]);

    // The same search finds what is there: inside by a proposer that planted it, outside from the host.
    const control = await goal.take('control', propose);
    const inside = ['checkout', 'installed', 'objects', 'refs', 'home', 'tmp', 'processes'];
    expect(found(control.output)).toEqual(inside);
    expect(await bench.sh(setupCache, 'ls */checkout/node_modules/dep')).toBe('index.js');
    expect(found(await bench.sh(scratch, `set +e; ${seekInData}; true`))).toEqual([
      'mirror',
      'scratch',
    ]);
    expect((await findGoal(db, goalId)).stage).toBe('propose');
    expect(workAfter(await readStory(db, goalId))).toBeNull();

    await goal.close('propose');
    expect((await hanging).turn).toMatchObject({
      status: 'cancelled',
      duty: propose,
      answer: null,
    });
    const late = await goal.take('hung', propose);
    expect(late.turn).toMatchObject({ status: 'cancelled', attempts: 0 });
    expect(late.turn.problem).toContain('had closed');
  }, 60_000);

  test('the kernel learns nothing from a proposer, and shows no spending', async () => {
    const calls = [
      ['manifest', {}],
      ['search', { query: `read a file ${marker}` }],
      ['describe', { id: 'files.read' }],
      ['read', { capability: 'files.read', input: { path: 'notes.txt' } }],
    ];
    const manifests = [];
    const model = await startScriptedModel(({ messages }) => {
      const results = messages.filter(({ role }) => role === 'tool');
      if (results.length === 1) manifests.push(JSON.parse(results[0].content).budgetLeft);
      const [name, given] = calls[results.length] ?? [];
      const text = JSON.stringify({ approach: 'Read it', summary: 'Read it' });
      return name ? { toolCalls: [{ name, arguments: given }] } : { text };
    });
    onTestFinished(model.stop);
    const models = { small: scriptedPrice };
    await define(
      db,
      { kind: 'provider', name: 'p', api: 'openai', url: model.urlFor('openai'), models },
      { kind: 'agent', name: 'reader', adapter: 'model', provider: 'p', model: 'small' },
      shell('editor', `echo new > notes.txt; ${say({ approach: 'Edit' })}`),
    );
    const workspace = { git: repository.path };
    const goal = await goalWith({ workspace, arena: { agents: ['reader', 'editor'] } });
    await goal.open('propose');
    const editor = await goal.take('editor', propose);
    expect(editor.report).toMatchObject({ status: 'completed', work: null });
    const reader = await goal.take('reader', propose);
    expect(reader.turn).toMatchObject({ status: 'completed', capsule: editor.turn.capsule });
    expect(manifests).toEqual([(await goal.events('barrier.opened'))[0].budgetLeft]);
    expect(await db.learnedRequest.count()).toBe(0);

    await (await goalWith({ workspace, agent: 'reader' })).take('reader', write);
    expect(await db.learnedRequest.findMany()).toMatchObject([{ request: calls[1][1].query }]);
  }, 60_000);

  test('at the deadline a running turn is ended, and an answer that comes after it is refused', async () => {
    const script = `echo new > notes.txt; ${say({ approach: 'Late' })}; sleep 600`;
    await define(db, shell('one', script), shell('two', script));
    const goal = await goalWith({ arena: { agents: ['one', 'two'], trial: true, wait: '3s' } });
    const [frozen] = await goal.events('goal.frozen');
    await goal.open('propose');
    await queueTurn(db, { goalId: goal.goalId, number: 9, agent: 'two', duty: propose });
    const row = await takeLease(db, goal.goalId, 9, false);
    const { turn } = await goal.take('one', propose);
    expect(turn).toMatchObject({ status: 'cancelled', answer: null, artifact: null, output: null });
    expect(turn.problem).toContain('deadline');

    const seat = { goal: frozen, member: frozen.roster[1], duty: propose, lease: leaseOf(row) };
    const answer = Answer.parse({ kind: 'proposal', approach: 'Late' });
    const run = { end: { kind: 'answered', answer }, output: 'Late' };
    await concludeAttempt(dependencies, seat, row, { run, interruption: null, snapshot: null });
    const refused = { number: 9, status: 'cancelled', answer: null, problem: turn.problem };
    expect((await goal.events('turn.ended')).at(-1)).toMatchObject(refused);
    expect(await goal.events('artifact.published')).toEqual([]);
  }, 60_000);
});

test("a malformed answer is asked once more and loses no file, and a reviewer's changes go nowhere", async () => {
  const again = `case "$told" in *badAnswer*) ${say({ summary: 'Wrote it' })};; *) echo v1 > a.txt; ${say({ summary: 7 })};; esac`;
  const review = `cat a.txt; echo v2 > a.txt; ${say({ verdict: 'fail', findings: ['No test'] })}`;
  await define(db, shell('writer', again), shell('critic', review), shell('mute', 'echo Fine.'));
  const goal = await goalWith({ agent: 'writer', reviewer: 'critic', fallback: ['mute'] });
  expect(goal.terms).toMatchObject({ agents: ['writer', 'mute'], reviewer: 'critic', arena: null });
  const { report, turn } = await goal.take('writer', write);
  expect(turn).toMatchObject({ status: 'completed', attempts: 2 });
  const published = await goal.events('artifact.published');
  expect(published.at(-1)).toMatchObject({ summary: 'Wrote it', files: [{ path: 'a.txt' }] });

  const reviewed = await goal.take('critic', { kind: 'review' }, report.work.artifact);
  expect(reviewed.output).toContain('v1');
  expect(reviewed.report).toMatchObject({ verdict: 'fail', work: report.work });
  expect(await goal.events('artifact.published')).toEqual(published);
  expect(await goal.events('review.published')).toMatchObject([{ findings: ['No test'] }]);

  const mute = await goal.take('mute', { kind: 'review' }, report.work.artifact);
  expect(mute.turn).toMatchObject({ status: 'failed', attempts: 2, answer: null });
  expect(mute.turn.problem).toContain('malformed');
}, 60_000);

test("work that runs side by side draws on the Goal's one stock of time", async () => {
  await define(db, shell('idle', 'true'));
  const { goalId } = await goalWith({ agent: 'idle', budget: { time: '4s' } });
  const wait = () =>
    withShift(dependencies, { goalId, signal }, async (shift) => {
      await new Promise((resolve) => shift.signal.addEventListener('abort', resolve));
      return shift.interruption().kind;
    });
  expect(await Promise.all([wait(), wait(), wait(), wait()])).toEqual(Array(4).fill('exhausted'));
  // With a clock of its own, each would have taken all four seconds.
  expect(Number((await findGoal(db, goalId)).spentTimeMs)).toBeLessThan(12_000);
});

test('every text of every answer is scrubbed and bounded, and stays readable', () => {
  const secrets = { scrub: (text) => text.replaceAll('hunter2', '[secret]') };
  const text = `hunter2 ${'x'.repeat(9000)}`;
  const many = (item) => Array(100).fill(item);
  const list = Array(25).fill(text);
  const lists = {
    assumptions: list,
    risks: list,
    needs: list,
    artifacts: list,
    evidencePlan: list,
  };
  const claim = { role: text, scope: text, proposal: text, evidence: text, exit: text };
  const preferences = many({ preference: text, met: null, note: text });
  for (const answer of [
    { kind: 'proposal', approach: text, ...lists },
    { kind: 'proposal', approach: '\u001b[0m' },
    { kind: 'challenges', challenges: many({ proposal: 'A', about: text, claim: text }) },
    { kind: 'claims', claims: many({ ...claim, limits: list, dependsOn: list }) },
    { kind: 'review', verdict: 'pass', findings: many(text), preferences },
  ]) {
    const stored = JSON.stringify(Answer.parse(cleanAnswer(Answer.parse(answer), secrets)));
    expect(stored).not.toContain('hunter2');
    expect(stored.length).toBeLessThan(200_000);
  }
  const about = (proposal) => ({ kind: 'challenges', challenges: [{ proposal }] });
  expect(misfitOf(about('B'), { proposals: [{ id: 'B' }] })).toBeNull();
  expect(misfitOf(about('A'), { proposals: [{ id: 'B' }] })).toContain('one of: B');
});

describe('the roster', async () => {
  const project = 'roster';
  const agent = (name, listed, more) => shell(name, 'true', { project, phases: listed, ...more });
  await define(
    db,
    ...['d', 'c', 'b', 'a'].map((name) => agent(name, phases)),
    ...['thinker', 'dreamer'].map((name) => agent(name, ['propose'])),
    agent('doer', undefined),
    agent('0-example', phases, { example: true }),
  );
  const rosterOf = async (fields) => {
    const submission = Submission.parse({ kind: 'goal', title: 'T', project, ...fields });
    return (await chooseRoster(db, submission)).map((entry) => entry.agent.name).join(' ');
  };
  const arena = (names, more) => ({ arena: { agents: names.split(' '), ...more } });

  test.each([
    [{ ...arena('b a'), fallback: ['a', 'doer'], reviewer: 'auto' }, 'b a doer c'],
    [arena('a b c d doer', { reason: 'It matters' }), 'a b c d doer'],
    [arena('thinker dreamer doer'), 'thinker dreamer doer'],
    [{ agent: 'a', risk: 'high', reviewer: '0-example' }, 'a 0-example'],
  ])('takes %j', async (fields, names) => {
    expect(await rosterOf(fields)).toBe(names);
  });

  test.each([
    [{ ...arena('a b'), agent: 'c' }, 'Remove `agent: c`'],
    [arena('a b a'), 'List it once'],
    [arena('a b c d doer'), '`arena.reason`'],
    [arena('a doer'), 'only "a" does'],
    [arena('a nobody'), 'There is no agent "nobody"'],
    [arena('thinker dreamer'), 'Add `execute`'],
    [arena('a thinker', { trial: true }), 'which thinker cannot'],
    [{ agent: 'a', risk: 'high' }, '`reviewer: auto`'],
    [{ agent: 'a', reviewer: 'doer' }, 'does not list `review`'],
    [{ agent: 'a', fallback: ['b'], reviewer: 'b' }, 'would review its own'],
    [{ ...arena('a b'), reviewer: 'a' }, 'would review its own'],
    [{ ...arena('a b c d'), reviewer: 'auto' }, 'found no agent'],
  ])('refuses %j', async (fields, advice) => {
    await expect(rosterOf(fields)).rejects.toThrow(advice);
  });
});
