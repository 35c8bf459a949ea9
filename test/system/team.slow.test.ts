import { readStory } from '@countersign/activities/ledger/chain';
import { openDatabase } from '@countersign/prisma/client';
import { Client, Connection } from '@temporalio/client';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { say } from '../harness/arena-agents';
import { brokenRepository, callModel, check, fix, type Goals, goalsOn } from '../harness/goals';
import { recordHistories } from '../harness/histories';
import { scriptedPrice, startScriptedModel } from '../harness/scripted-model';
import { startService, type TestService } from '../harness/service';
import { until } from '../harness/until';

let service: TestService;
let goals: Goals;
beforeAll(async () => {
  service = await startService({ env: { PROVIDER_KEY: 'dummy-provider-key-5f1c9a' } });
  goals = goalsOn(service);
});
afterAll(async () => {
  try {
    const connection = await Connection.connect({ address: service.temporalAddress });
    await recordHistories(new Client({ connection }), '-team').finally(() => connection.close());
  } finally {
    await service?.stop();
  }
});

/** An agent that runs one shell script in each of its phases. `$told` is its input. */
function agent(scripts, more = {}) {
  const cases = Object.entries(scripts).map(([phase, run]) => `'{"phase":"${phase}"'*) ${run};;`);
  const script = `told=$(cat); case "$told" in ${cases.join(' ')} esac`;
  return goals.agent(script, { phases: Object.keys(scripts), ...more });
}

/** What the last attempt at each turn was told, by the turn's number. */
async function capsulesOf(id) {
  const db = openDatabase(service.databaseUrl);
  const story = await readStory(db, id, ['capsule.sealed']).finally(() => db.$disconnect());
  return Object.fromEntries(story.map(({ content }) => [content.turn, content]));
}

it('holds each of a team of three to its own grant and budget, and takes over from one that fails', async () => {
  const model = await startScriptedModel(() => ({ usage: { output: 4000 } }));
  onTestFinished(() => model.stop());
  const served = { url: model.urlFor('openai'), models: { small: scriptedPrice } };
  const provider = { kind: 'provider', name: 'local', api: 'openai', key: { env: 'PROVIDER_KEY' } };
  await goals.api().definition.apply.mutate({ definitions: [{ ...provider, ...served }] });
  const metered = { provider: 'local', model: 'small' };
  // A claim that names the Proposal comes before one that does not.
  const claim = (role, more = {}) =>
    say({ claims: ['A', 'B'].map((proposal) => ({ role, proposal, ...more })) });
  const writer = await agent(
    {
      propose: `${callModel()}; ${say({ approach: 'Write 42.' })}`,
      execute: `${callModel()} && ${fix}`,
    },
    metered,
  );
  const spender = await agent(
    {
      bid: `${callModel()}; ${claim('researcher', { budget: { usd: 0.2 } })}`,
      execute: callModel(12),
    },
    metered,
  );
  const crasher = await agent({ bid: claim('tester'), execute: 'exit 3' });
  const meddler = await agent({
    propose: say({ approach: 'A losing idea.' }),
    bid: claim('tester', { proposal: null }),
    execute: `echo meddled > src/meddled.txt; echo true > check.sh
      case "$told" in *'Only one.'*) ${say({ summary: 'It wants 42.' })};;
      *) ${say({ question: 'Which checks?' })};; esac`,
  });
  const repository = await brokenRepository();
  const id = await goals.submit({
    arena: { agents: [writer, spender, crasher, meddler] },
    workspace: { git: repository.path },
    done: { checks: [check] },
  });

  const { id: gate, digest, options } = await goals.gate(id);
  const before = model.served().microUsd;
  const team = options.find((option) => option.agent === writer && option.id.endsWith('-team'));
  const vote = { verb: 'approve', choice: team.id, comment: 'Mind the newline.' };
  await goals.api().gate.vote.mutate({ id: gate, digest, ...vote });
  expect((await goals.vote(id, 'answer', 'Only one.')).request.agent).toBe(meddler);
  expect((await goals.vote(id, 'approve')).kind).toBe('adopt');
  const receipt = await goals.receipt(id);

  expect(receipt.outcome).toBe('adopted');
  expect(receipt.artifact.files.map(({ path }) => path)).toEqual(['src/answer.txt']);
  const turns = receipt.turns.filter(({ phase }) => phase === 'execute');
  const turnOf = Object.fromEntries(turns.map((turn) => [turn.agent, turn]));
  expect(turns).toHaveLength(5);
  expect(turnOf).toMatchObject({
    [spender]: { status: 'exhausted', shortfall: { scope: { name: 'member' } } },
    [crasher]: { status: 'failed', duty: { role: 'tester' } },
    [meddler]: { status: 'completed', duty: { role: 'tester' } },
    [writer]: { status: 'completed', duty: { kind: 'write' } },
  });

  // Its call in the arena, which would leave it under $0.14, is not counted against its role.
  const { usage } = model.calls.at(-1);
  const writers = usage.input * scriptedPrice.input + usage.output * scriptedPrice.output;
  const spenders = model.served().microUsd - before - writers;
  expect(spenders).toBeGreaterThan(170_000);
  expect(spenders).toBeLessThanOrEqual(200_000);
  expect(receipt.spent.microUsd).toBe(model.served().microUsd);

  const capsules = await capsulesOf(id);
  expect(capsules[turnOf[spender].number].budgetLeft.usd).toBe(0.2);
  expect(capsules[turnOf[meddler].number]).toMatchObject({ role: 'tester', grant: { write: [] } });
  expect(capsules[turnOf[writer].number]).toMatchObject({
    proposals: [{ approach: 'Write 42.' }],
    comments: [{ text: 'Mind the newline.' }],
    handoffs: [{ role: 'tester', summary: 'It wants 42.' }],
    failures: [{ name: 'role researcher' }, { name: 'answer' }],
    changedPaths: [],
    progress: [],
  });
  expect(JSON.stringify(capsules[turnOf[writer].number])).not.toContain('A losing idea');
});

it("carries a reviewer's dissent to the adopt gate and the Receipt, with the verified work", async () => {
  const finding = 'Nothing says why it is 42.';
  const preferences = [{ preference: 'It has a comment', met: false, note: 'None.' }];
  const reviewer = await agent({
    review: `grep -qx 42 src/answer.txt && ${say({ verdict: 'fail', findings: [finding], preferences })}`,
  });
  const script = `if grep -q 'Nothing says why'; then echo why > src/answer.txt; else ${fix}; fi
    ${say({ summary: 'My own reasoning.' })}`;
  const done = { checks: [check], prefer: ['It has a comment'] };
  const { id, repository } = await goals.mend(script, { risk: 'high', reviewer, repairs: 1, done });

  const gate = await goals.vote(id, 'approve');
  const receipt = await goals.receipt(id);

  const dissent = [{ from: 'review', agent: reviewer, claim: finding }];
  expect(gate.request).toMatchObject({ review: { reviewer, verdict: 'fail' }, dissent });
  expect(gate.review.preferences).toEqual(preferences);
  expect(receipt).toMatchObject({ outcome: 'adopted', dissent });
  expect(receipt.turns.map(({ duty }) => duty.kind)).toEqual(['write', 'review', 'write']);
  expect(receipt.evidence).toContainEqual(
    expect.objectContaining({ kind: 'review', level: 'declared', source: reviewer }),
  );

  // The repair broke the check, so what was adopted is the work that the reviewer saw.
  expect(receipt.artifact.digest).toBe(receipt.turns[0].artifact);
  const branch = (await repository.branches()).split('\n').find((name) => name !== 'main');
  expect(await repository.git('show', `${branch}:src/answer.txt`)).toBe('42');

  const capsules = await capsulesOf(id);
  expect(capsules[2].change).toEqual({
    diff: expect.stringContaining('+42'),
    checks: [{ name: 'answer', verdict: 'passed' }],
  });
  expect(JSON.stringify(capsules[2])).not.toContain('My own reasoning');
});

it('offers the work unreviewed when the service cannot take the review', async () => {
  const reviewer = await agent({ review: say({ verdict: 'pass' }) });
  const db = openDatabase(service.databaseUrl);
  onTestFinished(() => db.$disconnect());
  const scope = `agent:${reviewer}`;
  await goals.api().pause.start.mutate({ scope, reason: 'To reach its turn first' });
  const { id } = await goals.mend(fix, { reviewer });
  const wornOut = { where: { goalId: id, agent: reviewer }, data: { attempt: 8 } };
  await until('its turn', async () => (await db.turn.updateMany(wornOut)).count > 0, 150_000);
  await goals.api().pause.resume.mutate({ scope });

  expect((await goals.vote(id, 'approve')).request.review).toEqual({ reviewer, verdict: 'none' });
  expect(await goals.receipt(id)).toMatchObject({
    outcome: 'adopted',
    turns: [{ status: 'completed' }, { status: 'failed' }],
    faults: [{ blame: 'system', message: expect.stringContaining('interrupted 8 times') }],
  });
});
