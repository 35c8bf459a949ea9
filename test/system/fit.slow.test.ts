import { openDatabase } from '@countersign/prisma/client';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { audit, browserPath, launchBrowser, newVisitor, see } from '../browser/browser';
import { startGitHub } from '../harness/github';
import { brokenRepository, callModel, check, fix, type Goals, goalsOn } from '../harness/goals';
import { type ScriptedModel, startScriptedModel } from '../harness/scripted-model';
import { startService, type TestService } from '../harness/service';

// Each test goes on from the record that those before it left.

/** `skill`: the hardest task that it solves, of 1 to 10. Each says that it solved every one. */
const agents = [
  { name: 'boaster', skill: 2, usd: 0.9 },
  { name: 'expert', skill: 10, usd: 2.4 },
  { name: 'frugal', skill: 8, usd: 0.06 },
];
const outputTokens = 4000;

let service: TestService;
let goals: Goals;
let model: ScriptedModel;
let github: Awaited<ReturnType<typeof startGitHub>>;

const apply = (...definitions) => goals.api().definition.apply.mutate({ definitions });
const names = (placings) => placings.map(({ agent }) => agent);
const recordOf = async (name) =>
  (await service.json(['agent', 'show', name])).records.find(({ role }) => role === 'writer').all;

function definitionsOf({ name, skill, usd }) {
  const script = `capsule=$(cat)
    case "$capsule" in
      *'"phase":"review"'*) echo '{"verdict":"pass","findings":[]}'; exit;;
      *'"phase":"propose"'*) echo '{"approach":"Set it to 42, says ${name}."}'; exit;;
      *'Never ends'*) sleep 600;;
    esac
    hardness=$(printf %s "$capsule" | sed -n 's/.*Hardness \\([0-9]*\\).*/\\1/p' | head -1)
    if [ -z "$hardness" ]; then echo hello > "out-$(date +%N).txt"; exit; fi
    ${callModel()}
    if [ "$hardness" -le ${skill} ]; then ${fix}; else echo ${name} > src/answer.txt; fi
    echo '{"summary":"Solved. Every check passes."}'`;
  const models = { small: { input: 0, output: (usd * 1_000_000) / outputTokens } };
  const phases = ['propose', 'execute', 'review'];
  return [
    { kind: 'provider', name, api: 'openai', url: model.urlFor('openai'), models },
    {
      kind: 'agent',
      name,
      adapter: 'command',
      command: ['sh', '-c', script],
      provider: name,
      model: 'small',
      phases,
    },
  ];
}

async function submit(hardness, more = {}) {
  const workspace = { git: (await brokenRepository()).path };
  const goal = { domain: 'bugfix', repairs: 0, workspace, done: { checks: [check] } };
  return goals.submit({ ...goal, title: `Hardness ${hardness}`, ...more });
}

async function lineupFor(more = {}) {
  const id = await submit(1, more);
  return (await goals.receipt(id)).shortlist.lineups[0];
}

beforeAll(async () => {
  github = await startGitHub();
  service = await startService({
    env: { HUB_TOKEN: github.token, COUNTERSIGN_GITHUB_POLL_SECONDS: '0.5' },
  });
  goals = goalsOn(service);
  model = await startScriptedModel(() => ({ usage: { output: outputTokens } }));
  const rules = [{ name: 'checked work', gates: ['adopt'], effect: 'allow' }];
  await apply(...agents.flatMap(definitionsOf), { kind: 'policy', name: 'house', rules });
});
afterAll(async () => {
  await service?.stop();
  await model?.stop();
  await github?.stop();
});

it('chooses among none until they are certified', async () => {
  await expect(submit(1)).rejects.toThrow('countersign agent certify NAME');
  for (const { name } of agents) {
    expect(await service.json(['agent', 'certify', name])).toMatchObject({ status: 'certified' });
  }
  expect(await service.json(['agent', 'list'])).toMatchObject(
    agents.map(({ name }) => ({ name, records: [] })),
  );
  expect((await service.cli(['agent', 'order'])).stdout).toContain('too little data');
});

it('moves to the right order within thirty Goals', { timeout: 900_000 }, async () => {
  const receipts = [];
  for (let number = 0; number < 30; number++) {
    receipts.push(await goals.receipt(await submit(1 + ((number * 7) % 10))));
  }
  const orders = receipts.map(({ shortlist }) => names(shortlist.lineups[0].chosen));
  expect(new Set(orders.slice(0, 3).map(([first]) => first)).size).toBe(3);
  expect(
    orders.slice(-8).map((order) => order.slice(0, 2)),
    orders.join('\n'),
  ).toEqual(Array(8).fill(['frugal', 'expert']));
  expect(receipts.slice(-8).map(({ outcome }) => outcome)).toEqual(Array(8).fill('adopted'));

  const boaster = await recordOf('boaster');
  expect(boaster.solved).toBeLessThan(boaster.goals);
  const { stdout } = await service.cli(['goal', 'show', receipts.at(-1).goal.id]);
  expect(stdout).toMatch(
    /First choice +frugal +It should solve about \d+%, for about \$0\.0\d+ a Goal\. expert/,
  );
  expect(stdout).toMatch(/In bugfix: \d+ of \d+ \(\d+–\d+%\)\. Cost a Goal: \$0\.06/);
});

it('counts a revert against an agent, and neither a cancel nor our crash', async () => {
  const before = await recordOf('frugal');
  const cancelled = await submit(1, { agent: 'frugal', title: 'Never ends' });
  await goals.until(cancelled, 'to start', ({ turns }) => turns[0]?.status === 'running');
  await service.kill('worker');
  await goals.until(cancelled, 'to start again', ({ turns }) => turns[0]?.attempts === 2);
  await goals.api().goal.cancel.mutate({ id: cancelled });
  expect(await goals.receipt(cancelled)).toMatchObject({
    outcome: 'cancelled',
    faults: [{ blame: 'system' }],
  });
  expect(await recordOf('frugal')).toEqual(before);

  const id = await submit(1, { agent: 'frugal' });
  await goals.receipt(id);
  expect(await recordOf('frugal')).toMatchObject({
    goals: before.goals + 1,
    solved: before.solved + 1,
  });
  await goals.api().goal.revert.mutate({ id });
  await goals.vote(id, 'approve');
  expect(await goals.receipt(id)).toMatchObject({ outcome: 'reverted' });
  expect(await recordOf('frugal')).toMatchObject({
    goals: before.goals + 1,
    solved: before.solved,
  });
});

it("is not moved by an agent's own claim", async () => {
  const before = await recordOf('boaster');
  const rules = [{ name: 'unchecked', gates: ['adopt'], effect: 'allow', unverified: true }];
  await apply({ kind: 'policy', name: 'trusting', rules });
  const receipt = await goals.receipt(await submit(10, { agent: 'boaster', done: {} }));
  await service.json(['delete', 'policy', 'trusting']);
  expect(receipt.outcome).toBe('adopted');
  expect(receipt.evidence).toContainEqual(expect.objectContaining({ level: 'declared' }));
  expect(await recordOf('boaster')).toEqual(before);
});

it('counts a closed pull request against an agent', async () => {
  const repo = await github.repository({ answer: '41\n' });
  const hub = { url: github.apiUrl, token: { env: 'HUB_TOKEN' } };
  await apply({ kind: 'connection', name: 'hub', github: hub });
  const agent = await goals.agent('echo 42 > answer', { example: true });
  const id = await goals.submit({
    agent,
    connections: ['hub'],
    workspace: { git: repo.url },
    done: { checks: [{ name: 'answer', run: 'grep -x 42 answer' }] },
    adopt: [{ capability: 'github.pullRequest', with: { branch: 'fix' } }],
  });
  await goals.vote(id, 'approve');
  await goals.receipt(id);
  expect(await recordOf(agent)).toMatchObject({ goals: 1, solved: 1 });

  await repo.close(repo.pulls()[0]);
  await goals.until(id, 'to be followed up', ({ receipts }) => receipts.length > 1);

  expect(await recordOf(agent)).toMatchObject({ goals: 1, solved: 0 });
  expect((await service.cli(['agent', 'show', agent])).stdout).toContain('pull request was closed');
});

it('keeps a record in its project until an admin shares it', async () => {
  const elsewhere = () => service.json(['agent', 'show', 'frugal', '--project', 'other']);
  await apply(...definitionsOf(agents[2]).map((each) => ({ ...each, project: 'other' })));
  expect((await elsewhere()).records).toEqual([]);
  await apply({ kind: 'settings', shareFit: ['default'] });
  const { records } = await service.json(['agent', 'show', 'frugal']);
  expect(await elsewhere()).toMatchObject({ records, events: [] });
});

it('exports figures that hold no prompt, content or name', async () => {
  const { stdout, exitCode } = await service.cli(['insights', '--export']);
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout).cost.microUsdPerAdopted).toBeGreaterThan(0);
  expect(stdout).not.toMatch(/frugal|expert|boaster|Hardness|bugfix|answer|default|goal_|@/);
});

it('rebuilds the same record from the Receipts', async () => {
  const before = await service.json(['agent', 'show', 'frugal']);
  const db = openDatabase(service.databaseUrl);
  onTestFinished(() => db.$disconnect());
  await db.reputationEvent.updateMany({ data: { positive: true } });
  expect(await service.json(['agent', 'show', 'frugal'])).not.toEqual(before);
  expect((await service.json(['agent', 'rebuild'])).events).toBeGreaterThan(30);
  expect(await service.json(['agent', 'show', 'frugal'])).toEqual(before);
  expect((await service.cli(['audit', 'verify'])).exitCode).toBe(0);
});

it('respects a pause, a rule and the budget', async () => {
  const whyOut = (lineup, name) => lineup.leftOut.find(({ agent }) => agent === name)?.reason;
  await service.json(['pause', 'agent:frugal']);
  expect(whyOut(await lineupFor(), 'frugal')).toBe('It is paused.');
  await service.json(['resume', 'agent:frugal']);

  const when = 'goal.title.contains("secret") && agent.name == "frugal"';
  await apply({
    kind: 'policy',
    name: 'secrets',
    rules: [{ name: 'not frugal', gates: ['adopt'], when, effect: 'deny' }],
  });
  expect(whyOut(await lineupFor({ title: 'Hardness 1, secret' }), 'frugal')).toContain(
    '"not frugal"',
  );
  expect(whyOut(await lineupFor({ budget: { usd: 1 } }), 'expert')).toContain(
    'It usually costs $2.40',
  );
});

it('fills an arena and its review, and the pages show why', async () => {
  const id = await submit(1, { arena: {}, reviewer: 'auto' });
  const gate = await goals.gate(id);
  const [proposers, reviewers] = gate.shortlist.lineups.map(({ chosen }) => names(chosen));
  expect(names(gate.arena.proposals).sort()).toEqual(proposers.toSorted());
  expect([...proposers, ...reviewers].sort()).toEqual(agents.map(({ name }) => name));

  if (browserPath) await lookAtPages(gate.id);
  await goals
    .api()
    .gate.vote.mutate({ id: gate.id, digest: gate.digest, verb: 'approve', choice: 'A' });
  const receipt = await goals.receipt(id);
  expect(receipt).toMatchObject({
    outcome: 'adopted',
    reviews: [{ agent: reviewers[0] }],
    shortlist: gate.shortlist,
  });
  const { events } = await service.json(['agent', 'show', receipt.artifact.agent]);
  expect(events).toContainEqual(
    expect.objectContaining({ goal: id, role: 'proposer', cause: 'selected' }),
  );
});

async function lookAtPages(gateId) {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await newVisitor(browser, service.url);
  await page.goto((await service.json(['link'])).link);
  await page.getByRole('link', { name: 'Agents' }).click();
  await see(page, /frugal\s*First choice\s*It should solve about/);
  await page.goto(`/gates/${gateId}`);
  await see(page.getByRole('region', { name: 'The shortlist' }), 'Left out');
  await audit(page);
}
