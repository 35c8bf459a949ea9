import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openDatabase } from '@countersign/prisma/client';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { say } from '../harness/arena-agents';
import { brokenRepository, callModel, check, fix, type Goals, goalsOn } from '../harness/goals';
import { scriptedPrice, startScriptedModel } from '../harness/scripted-model';
import { startService, type TestService } from '../harness/service';
import { until } from '../harness/until';

let service: TestService;
let goals: Goals;
let folder: string;
beforeAll(async () => {
  service = await startService({ env: { PROVIDER_KEY: 'dummy-provider-key-5f1c9a' } });
  goals = goalsOn(service);
  folder = await mkdtemp(join(tmpdir(), 'countersign-playbooks-'));
});
afterAll(async () => {
  await service?.stop();
  await rm(folder, { recursive: true, force: true });
});

const cel = (source) => `\${{ ${source} }}`;
const copyAttachment = `node -e 'const { capsule } = JSON.parse(fs.readFileSync(0)); fs.copyFileSync(capsule.attachments[0].path, "copy.txt")'`;
const run = (name, ...args) => service.json(['playbook', 'run', name, ...args]);
const runsOf = (name) => service.json(['playbook', 'runs', name]);

async function apply(...documents) {
  const file = join(folder, 'playbooks.yaml');
  await writeFile(file, documents.map((document) => JSON.stringify(document)).join('\n---\n'));
  return service.json(['apply', file]);
}

it('keeps an input as text in setup, the agent, checks and the adoption, and hands the Artifact on after a crash', async () => {
  const text = `$(echo ran) \`echo ran\` "double" 'single'\nline two ${cel('goal.id')} $HOME`;
  const repository = await brokenRepository({ 'wanted.txt': text, '.gitignore': 'from-setup\n' });
  const isSame = 'printf %s "$INPUT_TEXT" | cmp - wanted.txt';
  const writer = await goals.agent(
    `mkdir out; printf %s "$INPUT_TEXT" > out/note.txt; ${say({ summary: 'Wrote the note.' })}`,
  );
  const reader = await goals.agent(copyAttachment);
  const inputs = { text: 'string' };
  await apply(
    {
      kind: 'playbook',
      name: 'write',
      inputs,
      goal: {
        title: 'Write',
        agent: writer,
        adopt: [{ capability: 'files.export', with: { to: './first' } }],
      },
    },
    {
      kind: 'playbook',
      name: 'follow',
      inputs: { ...inputs, summary: 'string' },
      triggers: [
        { after: 'write', with: { text: cel('inputs.text'), summary: cel('artifact.summary') } },
      ],
      goal: {
        title: cel('inputs.summary'),
        brief: cel('inputs.text'),
        agent: reader,
        workspace: { git: repository.path, setup: isSame },
        done: { checks: [{ run: `${isSame} && cmp copy.txt wanted.txt` }] },
        adopt: [
          {
            capability: 'git.branch',
            with: { branch: 'copied', message: `${cel('goal.id')}: ${cel('inputs.text')}` },
          },
        ],
      },
    },
  );
  const first = await run('write', '--input', `text=${text}`, '--key', 'once');
  expect((await run('write', '--input', `text=${text}`, '--key', 'once')).id).toBe(first.id);
  await goals.vote(first.id, 'approve');
  expect(await goals.receipt(first.id)).toMatchObject({
    outcome: 'adopted',
    goal: { origin: { playbook: 'write', playbookVersion: 1, inputs: { text } } },
  });
  await service.kill('worker');
  expect(await readFile(join(folder, 'first/out/note.txt'), 'utf8')).toBe(text);

  const followed = await until('the follower', async () => (await runsOf('follow'))[0], 60_000);
  // As if the worker had died between starting the follower and noting that.
  const db = openDatabase(service.databaseUrl);
  onTestFinished(() => db.$disconnect());
  await db.playbookRun.update({ where: { goalId: first.id }, data: { pending: true } });
  await goals.vote(followed.goal, 'approve');
  expect((await goals.receipt(followed.goal)).outcome).toBe('adopted');
  expect(await db.playbookRun.count({ where: { goalId: first.id, pending: true } })).toBe(0);
  expect(await runsOf('follow')).toMatchObject([{ progress: { title: 'Wrote the note.' } }]);
  expect(await repository.git('log', '-1', '--format=%B', 'copied')).toContain(
    `${followed.goal}: ${text}`,
  );
  expect((await service.cli(['goal', 'show', followed.goal])).stdout).toContain(
    `follow v1, started by the adoption of ${first.id} (write)`,
  );
});

it('replaces a Goal at its gate, and lets policy tell Playbooks apart', async () => {
  await writeFile(join(folder, 'style.md'), 'Be brief.');
  const goal = { title: 'Note', agent: await goals.agent(copyAttachment), attach: ['./style.md'] };
  const rule = {
    name: 'trusted',
    gates: ['adopt'],
    when: 'goal.playbook == "trusted"',
    effect: 'allow',
    unverified: true,
  };
  await apply(
    { kind: 'playbook', name: 'latest', overlap: 'replace', goal },
    { kind: 'playbook', name: 'trusted', goal },
    { kind: 'policy', name: 'playbooks', rules: [rule] },
  );
  const old = await run('latest');
  await goals.gate(old.id);
  await run('latest');
  expect((await goals.receipt(old.id)).reason).toBe(
    'A newer run of the Playbook "latest" replaced it.',
  );
  expect((await goals.receipt((await run('trusted')).id)).outcome).toBe('adopted');
});

it("stops model calls at the Playbook's budget, and skips the next run", async () => {
  const model = await startScriptedModel(() => ({ usage: { output: 4000 } }));
  onTestFinished(() => model.stop());
  const served = { url: model.urlFor('openai'), models: { small: scriptedPrice } };
  await apply({
    kind: 'provider',
    name: 'local',
    api: 'openai',
    key: { env: 'PROVIDER_KEY' },
    ...served,
  });
  const agent = await goals.agent(`while ${callModel()}; do :; done`, {
    provider: 'local',
    model: 'small',
  });
  await apply(
    { kind: 'playbook', name: 'dear', goal: { title: 'Spend', agent } },
    { kind: 'budget', name: 'dear', scope: 'playbook:dear', period: 'month', usd: 0.15 },
  );
  const { spent } = await goals.wait((await run('dear')).id);
  expect(spent.usd).toBeGreaterThan(0);
  expect(spent.usd).toBeLessThanOrEqual(0.15);
  expect(await service.cli(['playbook', 'run', 'dear'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Skipped. The budget "dear" of the Playbook "dear"'),
  });
});

it('pauses a Playbook that keeps failing, with its queue, until it is resumed', async () => {
  const goal = { title: 'Fail', agent: await goals.agent('exit 1'), repairs: 0 };
  await apply({ kind: 'playbook', name: 'broken', pauseAfter: 1, overlap: 'queue', goal });
  await Promise.all([1, 2].map(() => goals.api().playbook.run.mutate({ name: 'broken' })));
  await until(
    'the pause',
    async () => (await goals.api().playbook.show.query({ name: 'broken' })).paused,
    60_000,
  );
  expect((await runsOf('broken')).map(({ status }) => status)).toEqual(['queued', 'started']);
  expect((await service.cli(['status'])).stdout).toContain('countersign resume playbook:broken');
  await service.json(['resume', 'playbook:broken']);
  await until('the queued run', async () => (await runsOf('broken'))[0].goal, 60_000);
});

it("saves an arena's Goal, whose team then works again with no arena", async () => {
  const agent = (scripts) => {
    const cases = Object.entries(scripts).map(
      ([phase, script]) => `'{"phase":"${phase}"'*) ${script};;`,
    );
    return goals.agent(`told=$(cat); case "$told" in ${cases.join(' ')} esac`, {
      phases: Object.keys(scripts),
    });
  };
  const writer = await agent({
    propose: say({ approach: 'Write 42.' }),
    execute: `echo "$told" | grep -q 'It is 42' && ${fix}`,
  });
  const researcher = await agent({
    propose: say({ approach: 'Look it up.' }),
    bid: say({ claims: ['A', 'B'].map((proposal) => ({ role: 'researcher', proposal })) }),
    execute: say({ summary: 'It is 42.' }),
  });
  const brief = `Keep ${cel('secrets.TOKEN')} as it is.`;
  const id = await goals.submit({
    brief,
    arena: { agents: [writer, researcher] },
    workspace: { git: (await brokenRepository()).path },
    done: { checks: [check] },
  });
  const gate = await goals.gate(id);
  await expect(goals.api().playbook.save.query({ goal: id, name: 'saved' })).rejects.toThrow(
    'has not ended',
  );
  const proposal = (await goals.show(id)).proposals.find(
    ({ approach }) => approach === 'Write 42.',
  );
  await goals.api().gate.vote.mutate({
    id: gate.id,
    digest: gate.digest,
    verb: 'approve',
    choice: `${proposal.id}-team`,
  });
  await goals.until(id, 'to offer its work', ({ gates }) => gates[0]?.kind === 'adopt');
  await goals.vote(id, 'approve');
  await goals.receipt(id);

  await service.json(['playbook', 'save', id, '--name', 'saved']);
  expect((await service.cli(['playbook', 'save', id, '--name', 'saved'])).stderr).toContain(
    '--replace',
  );
  const again = await run('saved');
  expect(again.submission.brief).toBe(`${brief}\n\nThe approach that was selected:\nWrite 42.`);
  await goals.vote(again.id, 'approve');
  expect(await goals.receipt(again.id)).toMatchObject({
    outcome: 'adopted',
    proposals: [],
    handoffs: [{ role: 'researcher', agent: researcher }],
    turns: [{ agent: researcher }, { agent: writer }],
  });
});
