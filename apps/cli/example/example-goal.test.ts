import { fileURLToPath } from 'node:url';
import { bundleExampleAgents } from '@countersign/test/harness/example-agents';
import { openWorkbench } from '@countersign/test/harness/workbench';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { onlyGoal, readDocuments } from '../files/read-documents';
import { exampleAgents, exampleArena, exampleGoal } from './example-goal';
import { generateRepository } from './generate-repository';

async function failingChecks(goal, cwd) {
  const failing = [];
  for (const { name, run, expect: pattern } of goal.done.checks) {
    const { failed, stdout } = await execa(run, { cwd, shell: true, reject: false });
    if (failed || !new RegExp(pattern).test(stdout)) failing.push(name);
  }
  return failing;
}

test('the text replacer truly fails the tests, and the syntax renamer passes', async () => {
  const [bench, agents] = await Promise.all([openWorkbench(), bundleExampleAgents()]);
  onTestFinished(() => Promise.all([bench.close(), agents.remove()]));
  const git = bench.newPath();
  await generateRepository(git);
  await generateRepository(git);
  const goal = exampleGoal(git);
  const revision = await bench.freeze({ git });
  expect(await bench.workspaces.listFiles(revision)).toHaveLength(50);
  const users = (await bench.sh(git, "git grep -lw UserManager -- '*.js'")).split('\n');
  expect(users).toHaveLength(12);

  const first = await bench.checkOut(revision);
  expect(await failingChecks(goal, first.folder)).toEqual(['exports AccountService']);
  await agents.run('text-replacer', first.folder, goal);
  expect(await failingChecks(goal, first.folder)).toEqual(['tests']);

  const artifact = await first.snapshot();
  const second = await bench.checkOut({ ...revision, artifact });
  const inherited = artifact.files.map(({ path }) => path);
  await agents.run('syntax-renamer', second.folder, goal, { changedPaths: inherited });

  expect(await failingChecks(goal, second.folder)).toEqual([]);
  expect((await second.snapshot()).files.map(({ path }) => path)).toEqual(users);
  expect(await second.sh("git grep -hw UserManager -- '*.js'")).toBe(
    "const ISSUER = 'UserManager';",
  );
  expect(
    await second.sh('node scripts/list-exports.js; node bin/find-user.js ada@example.com'),
  ).toBe('AccountService\nSuperUserManager\nUserManagerError\ncreateApp\nAda (active)');
});

test('the Goal file for people is the arena that `up --example` opens', async () => {
  const file = fileURLToPath(new URL('../../../examples/rename/arena.yaml', import.meta.url));
  const documents = await readDocuments([file]);

  expect(onlyGoal(file, documents).value).toEqual(exampleArena('~/.countersign/example'));
  expect(documents.definitions.map(({ value }) => value)).toEqual(
    exampleAgents('.').map((agent) => ({ ...agent, command: expect.any(Array) })),
  );
});
