import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, Provider } from '@countersign/workflows/protocol/definitions';
import { GoalFile } from '@countersign/workflows/protocol/goal';
import { Playbook } from '@countersign/workflows/protocol/playbook';
import { Watch } from '@countersign/workflows/protocol/watch';
import { afterAll, expect, test } from 'vitest';
import { resolveDefinition, resolveGoal } from './resolve-paths';

const folder = await mkdtemp(join(tmpdir(), 'countersign-paths-'));
const script = join(folder, 'agent.js');
await writeFile(script, '');
afterAll(() => rm(folder, { recursive: true }));

const agent = (fields: object) =>
  resolveDefinition(
    Agent.parse({ kind: 'agent', name: 'a', adapter: 'command', ...fields }),
    folder,
  );
const goal = (fields: object) =>
  resolveGoal(GoalFile.parse({ kind: 'goal', title: 't', ...fields }), '/at');

test.each([
  ['node ./agent.js', `node ${script}`],
  ['node --no-warnings agent.js', `node --no-warnings ${script}`],
  ['./agent.js', script],
  ['node ./elsewhere.js', 'node ./elsewhere.js'],
  ['npx prettier --write . ./', 'npx prettier --write . ./'],
  ['prettier --write agent.js', 'prettier --write agent.js'],
])('the command %s', (written, resolved) => {
  expect(agent({ command: written.split(' ') })).toMatchObject({ command: resolved.split(' ') });
});

test('secret files and mounts are relative to the file, and plain values are left alone', () => {
  expect(
    agent({ command: ['a'], env: { A: './x', B: { file: 'k' } }, mounts: ['~/m'] }),
  ).toMatchObject({
    env: { A: './x', B: { file: join(folder, 'k') } },
    mounts: [join(homedir(), 'm')],
  });
  const provider = Provider.parse({
    kind: 'provider',
    name: 'p',
    api: 'openai',
    key: { file: '../k' },
  });
  expect(resolveDefinition(provider, '/a/b')).toMatchObject({ key: { file: '/a/k' } });
});

test.each([
  ['.', '/at'],
  ['library', '/at/library'],
  ['./a:b', '/at/a:b'],
  ['~/code', join(homedir(), 'code')],
  ['git@example.com:team/app.git', 'git@example.com:team/app.git'],
  ['https://example.com/app.git', 'https://example.com/app.git'],
])('the repository %s', (git, resolved) => {
  expect(goal({ workspace: { git } }).workspace?.git).toBe(resolved);
});

test('an export goes beside the file, with its template kept', () => {
  const template = ['$', '{{ goal.id }}'].join('');
  const { adopt } = goal({
    adopt: [{ capability: 'files.export', with: { to: `out/${template}` } }],
  });
  expect(adopt?.[0]?.with.to).toBe(`/at/out/${template}`);
});

test("a Watch's files, scripts and secrets lie beside it, and a name that is `file` is no secret", () => {
  const sources = [
    { name: 'a', file: 'a.csv' },
    { name: 'b', command: ['node', 'agent.js', '.'], env: { file: 'x' }, mounts: ['lib'] },
    { name: 'c', command: 'node ./agent.js "$A" | jq .', env: { A: { file: 'k' } } },
  ];
  const act = { notice: { playbook: 'p', with: { file: 'x' } } };
  const watch = Watch.parse({ kind: 'watch', name: 'w', levels: { notice: 0 }, sources, act });
  expect(resolveDefinition(watch, folder)).toMatchObject({
    sources: [
      { file: join(folder, 'a.csv') },
      { command: ['node', script, '.'], env: { file: 'x' }, mounts: [join(folder, 'lib')] },
      { command: `node '${script}' "$A" | jq .`, env: { A: { file: join(folder, 'k') } } },
    ],
    act,
  });
});

test.each([
  ['.', '/at'],
  ['repos/#{{ inputs.file }}', '/at/repos/#{{ inputs.file }}'],
  ['#{{ inputs.file }}', '#{{ inputs.file }}'],
  ['https://example.com/#{{ inputs.file }}', 'https://example.com/#{{ inputs.file }}'],
])("a Playbook's repository %s", (git, resolved) => {
  const adopt = [{ capability: 'email.send', with: { file: 'report.md' } }];
  const playbook = Playbook.parse({
    ...{ kind: 'playbook', name: 'p', inputs: { file: 'string' } },
    triggers: [{ webhook: { verify: 'github', secret: { file: 'k' } }, with: { file: 'x' } }],
    goal: { title: 't', workspace: { git: git.replace('#', '$') }, adopt },
  });
  expect(resolveDefinition(playbook, '/at')).toMatchObject({
    inputs: { file: 'string' },
    triggers: [{ webhook: { secret: { file: '/at/k' } }, with: { file: 'x' } }],
    goal: { workspace: { git: resolved.replace('#', '$') }, adopt },
  });
});
