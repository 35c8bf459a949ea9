import { callerWith, define } from '@countersign/test/harness/goal-at-gate';
import { openModelBench } from '@countersign/test/harness/scripted-goal';
import { Definition } from '@countersign/workflows/protocol/definitions';
import { contractIn } from '@countersign/workflows/rules/contract';
import { eventsOf } from '@countersign/workflows/rules/story';
import { afterAll, expect, it } from 'vitest';
import { applyDefinitions } from '../definitions/change-definitions';
import { closeRun } from '../goals/close-run';
import { freeze } from '../goals/freeze';
import { readStory } from '../ledger/chain';
import { queueTurn, takeTurn } from '../turns/take-turn';
import { verify } from '../verifier/verify';
import { draftPlaybook } from './draft-playbook';
import { fireTrigger } from './fire-trigger';

// From a trigger to a Goal's Contract and commands, with a worker's real parts and no workflow.

const bench = await openModelBench();
afterAll(bench.close);
const { db, dependencies } = bench;
const admin = await callerWith(db, 'admin', '*');
const { signal } = new AbortController();
const cel = (source) => `\${{ ${source} }}`;
const webhook = { verify: 'github', secret: { env: 'HOOK' } };

const agent = (project, name, phases, script = 'true') => ({
  ...{ kind: 'agent', project, name, phases },
  ...{ adapter: 'command', command: ['sh', '-c', script] },
});

async function deliver(playbook, event = {}) {
  const definition = Definition.parse({ kind: 'playbook', triggers: [{ webhook }], ...playbook });
  await applyDefinitions(admin, { definitions: [definition], dryRun: false });
  const { project, name } = definition;
  const cause = { kind: 'webhook', delivery: 'd' };
  return fireTrigger(db, { project, name, triggers: [0], key: 'd', cause, event });
}

async function contractOf({ goal, reason }) {
  expect(reason).toBeNull();
  await freeze(dependencies, goal);
  return contractIn(await readStory(db, goal));
}

it("keeps a sender's input as text in setup, the agent and the checks", async () => {
  const text = `$(touch ran) \`touch ran\` "; touch ran; " '; touch ran; '\ntouch ran\r\n$HOME * \\`;
  const repository = await bench.repository({ 'wanted.txt': text });
  const isSame = 'printf %s "$INPUT_TEXT" | cmp - wanted.txt && test ! -e ran';
  await define(db, agent('default', 'copier', ['execute'], 'printf %s "$INPUT_TEXT" > copy.txt'));
  const { goal: goalId } = await deliver(
    {
      name: 'copy',
      inputs: { text: 'string' },
      triggers: [{ webhook, with: { text: cel('event.body') } }],
      goal: {
        title: cel('inputs.text'),
        brief: `Copy: ${cel('inputs.text')}`,
        workspace: { git: repository.path, setup: isSame },
        done: { checks: [{ run: `${isSame} && cmp copy.txt wanted.txt` }] },
      },
    },
    { body: text },
  );
  await freeze(dependencies, goalId);
  const turn = { goalId, number: 1, agent: 'copier', duty: { kind: 'write' }, artifact: null };
  await queueTurn(db, turn);
  const { work } = await takeTurn(dependencies, turn, signal);
  await verify(dependencies, { goalId, artifact: work.artifact }, signal);

  const story = await readStory(db, goalId);
  const last = (type) => eventsOf(story, type).at(-1).content;
  expect(last('goal.frozen').submission).toMatchObject({ title: text, brief: `Copy: ${text}` });
  expect(last('artifact.published').files).toMatchObject([{ path: 'copy.txt' }]);
  expect(last('tree.verified')).toMatchObject({ passed: true, failures: [] });
});

it("lets Fit choose the writer and the reviewer, and saves the Goal with Fit's choice", async () => {
  const project = 'chosen';
  await define(db, agent(project, 'coder', ['execute']), agent(project, 'critic', ['review']));
  const run = await deliver({ project, name: 'open', goal: { title: 'T', reviewer: 'auto' } });
  expect(await contractOf(run)).toMatchObject({ writer: 'coder', reviewer: 'critic' });

  const ending = { outcome: 'unchanged', reason: 'Ended for the test.' };
  await closeRun(dependencies, { goalId: run.goal, run: 0, ending });
  const { definition, notes } = await draftPlaybook(admin, { goal: run.goal, name: 'saved' });
  expect(definition.goal).toMatchObject({ agent: 'coder', reviewer: 'critic' });
  expect(notes).toContainEqual(expect.stringContaining('Fit chose'));
});

it('records why Fit could not choose, as a failure of the Playbook', async () => {
  const project = 'undecided';
  await define(db, agent(project, 'one', ['execute']), agent(project, 'two', ['execute']));
  const { id } = await deliver({ project, name: 'open', goal: { title: 'T' } });
  expect(await db.playbookRun.findUnique({ where: { id } })).toMatchObject({
    status: 'skipped',
    strike: true,
    reason: expect.stringContaining('countersign agent certify'),
  });
});

it("keeps a team's members and their fallbacks out of `reviewer: auto`", async () => {
  const project = 'teamed';
  const names = ['a-reader', 'b-spare', 'coder', 'z-critic'];
  await define(db, ...names.map((name) => agent(project, name, ['execute', 'review'])));
  const team = [{ role: 'researcher', agent: 'a-reader', fallback: ['b-spare'] }];
  const goal = { title: 'T', agent: 'coder', team, reviewer: 'auto' };
  expect(await contractOf(await deliver({ project, name: 'teamed', goal }))).toMatchObject({
    writer: 'coder',
    takeover: [],
    reviewer: 'z-critic',
    members: [{ agent: 'a-reader', takeover: ['b-spare'] }, { agent: 'coder' }],
  });
});
