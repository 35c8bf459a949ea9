import { chmod, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { makeRepository, writeFiles } from '@countersign/test/harness/repository';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readDocuments } from '../files/read-documents';
import { detectAgents } from './agents';
import { defaultsFile } from './defaults-file';
import { detectProject } from './project';

const gitPath = (await execa('sh', ['-c', 'command -v git'])).stdout;

/** A repository, and a PATH with nothing but git and programs that print the given text. */
async function machine(files: Record<string, string>, programs: Record<string, string> = {}) {
  const repository = await makeRepository(files);
  onTestFinished(repository.remove);
  const home = join(repository.path, '.git/home');
  await writeFiles(home, { 'bin/.keep': '' });
  await symlink(gitPath, join(home, 'bin/git'));
  for (const [name, answer] of Object.entries(programs)) {
    await writeFiles(home, { [`bin/${name}`]: `#!/bin/sh\necho '${answer}'\n` });
    await chmod(join(home, 'bin', name), 0o755);
  }
  const env = { PATH: join(home, 'bin'), HOME: home };
  return { repository, home, env, detect: () => detectProject(repository.path, env) };
}

const manifest = JSON.stringify({ scripts: { test: 'mocha' }, devDependencies: { mocha: '1' } });
const mirror = 'https://mirror.example:8443/npm/';

describe('a repository', () => {
  test("gets its registry from npm itself, and never the registry's password", async () => {
    const { repository, env } = await machine({ 'package.json': manifest });
    const npmEnv = {
      ...env,
      PATH: process.env.PATH,
      npm_config_registry: mirror.replace('//', '//me:hunter2@'),
    };
    const project = await detectProject(repository.path, npmEnv);
    expect(JSON.stringify(project)).not.toContain('hunter2');
    expect(
      await detectProject(repository.path, { ...npmEnv, npm_config_registry: mirror }),
    ).toEqual({
      setup: `npm install --no-package-lock --no-audit --no-fund --registry=${mirror}`,
      checks: ['npm test'],
      hosts: ['mirror.example:8443'],
      advice: [],
    });
  });

  test('uses a lockfile and its hosts only once it is committed', async () => {
    const { repository, detect } = await machine({ 'package.json': manifest }, { npm: mirror });
    await repository.write({
      'package-lock.json': '{ "resolved": "https://files.example/a.tgz" }',
    });
    expect((await detect()).setup).toMatch(/^npm install/);
    await repository.commit('Lock');
    expect(await detect()).toMatchObject({
      setup: expect.stringMatching(/^npm ci/),
      hosts: ['mirror.example:8443', 'files.example'],
    });
  });

  test.each([
    [
      { 'package.json': manifest, 'pnpm-lock.yaml': '' },
      'pnpm install --frozen-lockfile',
      'pnpm test',
    ],
    [{ 'package.json': manifest, 'yarn.lock': '' }, 'yarn install --frozen-lockfile', 'yarn test'],
    [
      { 'package.json': manifest, 'yarn.lock': '__metadata:' },
      'yarn install --immutable',
      'yarn test',
    ],
    [{ 'requirements.txt': 'pytest' }, '-r requirements.txt', '.venv/bin/python -m pytest'],
    [
      { 'pyproject.toml': '[project]\n[project.optional-dependencies]\ndocs = []\ntest = []\n' },
      "-e '.[test]'",
      '.venv/bin/python -m unittest discover',
    ],
    [{ 'Cargo.toml': '[dependencies]\nserde = "1"' }, 'cargo fetch', 'cargo test --offline'],
    [{ 'go.mod': 'require a v1' }, 'go mod download', 'go test ./...'],
  ])('with %j and no tool to ask says which hosts to add', async (files, setup, check) => {
    expect(await (await machine(files)).detect()).toEqual({
      setup: expect.stringContaining(setup),
      checks: [check],
      hosts: [],
      advice: [expect.stringContaining('workspace.network')],
    });
  });

  test("gets go's proxy from go", async () => {
    const { detect } = await machine(
      { 'go.mod': 'require a v1' },
      { go: 'https://go.example,direct' },
    );
    expect(await detect()).toMatchObject({ hosts: ['go.example'], advice: [] });
  });

  test("with no dependencies and npm's placeholder test has no setup and no check", async () => {
    const files = {
      'package.json': '{"scripts":{"test":"echo Error: no test specified && exit 1"}}',
    };
    expect(await (await machine(files)).detect()).toEqual({ checks: [], hosts: [], advice: [] });
  });
});

describe('agents', () => {
  test('a key and a base URL become a provider, in a file that reads back and holds no secret', async () => {
    const { repository, home, env, detect } = await machine(
      { 'package.json': manifest },
      { npm: mirror, opencode: '', gemini: '' },
    );
    const variables = {
      OPENAI_API_KEY: 'sk-do-not-show',
      OPENAI_BASE_URL: 'http://127.0.0.1:9/v1',
      OPENAI_MODEL: 'm',
    };
    const found = detectAgents({ ...env, ...variables }, home);
    const text = defaultsFile(await detect(), found);
    await repository.write({ 'countersign.yaml': text });
    const { definitions, goals } = await readDocuments([join(repository.path, 'countersign.yaml')]);

    expect(text).not.toContain('sk-do-not-show');
    expect(definitions.map(({ value }) => value)).toMatchObject([
      { api: 'openai', url: 'http://127.0.0.1:9/v1', key: { env: 'OPENAI_API_KEY' } },
      { profile: 'opencode', provider: 'openai', model: 'm' },
    ]);
    expect(goals[0]?.value).toMatchObject({
      agent: 'opencode',
      workspace: { network: ['mirror.example:8443'] },
    });
    expect(found.advice).toEqual([expect.stringMatching(/gemini is installed.*GEMINI_API_KEY/)]);
  });

  test("a key for an address that cannot be written down is not sent to the API's maker", async () => {
    const { home, env } = await machine({}, { opencode: '' });
    const found = detectAgents(
      { ...env, OPENAI_API_KEY: 'k', OPENAI_BASE_URL: 'https://u:p@a.example' },
      home,
    );
    expect(found.providers).toEqual([]);
    expect(found.advice[0]).toContain('OPENAI_BASE_URL was not used');
  });

  test('a key with no agent program gives an agent on the model adapter', async () => {
    const { repository, home, env } = await machine({}, {});
    const found = detectAgents({ ...env, ANTHROPIC_API_KEY: 'k', ANTHROPIC_MODEL: 'm' }, home);
    await repository.write({ 'countersign.yaml': defaultsFile(null, found) });
    const { definitions, goals } = await readDocuments([join(repository.path, 'countersign.yaml')]);

    expect(definitions.map(({ value }) => value)).toMatchObject([
      { kind: 'provider', api: 'anthropic', key: { env: 'ANTHROPIC_API_KEY' } },
      { kind: 'agent', adapter: 'model', provider: 'anthropic', model: 'm' },
    ]);
    expect(goals[0]?.value).toMatchObject({ agent: 'anthropic' });
  });

  test('a login serves where there is no key', async () => {
    const { home, env } = await machine({}, { gemini: '' });
    await writeFiles(home, { '.gemini/oauth_creds.json': '{"refresh_token":"dummy"}' });
    expect(detectAgents(env, home).agents).toMatchObject([{ profile: 'gemini', login: 'own' }]);
  });

  test('with none, the file still reads, and a missing bridge is named', async () => {
    const { repository, home, env } = await machine({}, { codex: '' });
    const found = detectAgents(env, home);
    await repository.write({ 'countersign.yaml': defaultsFile(null, found) });
    const documents = await readDocuments([join(repository.path, 'countersign.yaml')]);
    expect([documents.definitions.length, documents.goals.length]).toEqual([0, 1]);
    expect(found.advice).toEqual([expect.stringContaining('codex-acp')]);
  });
});
