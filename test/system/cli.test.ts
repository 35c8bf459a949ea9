import { mkdir, mkdtemp, readFile, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { slow } from '@countersign/test/harness/slow';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { buggy, fixed, fixTheBug, pathWithPrograms, programs } from '../agents/programs';
import { serve, startRegistry } from '../harness/package-registry';
import { makeRepository, writeFiles } from '../harness/repository';
import { startScriptedModel } from '../harness/scripted-model';
import { startService, type TestService } from '../harness/service';
import { atTerminal } from '../harness/terminal';

const key = 'dummy-key-for-the-cli-test';
const folder = await mkdtemp(join(tmpdir(), 'countersign-cli-'));
let service: TestService;

const agent = (name: string, command: string, more = '') =>
  `kind: agent\nname: ${name}\nadapter: command\ncommand: ${command}\n${more}`;

beforeAll(async () => {
  service = await startService({
    ownServers: true,
    env: { PATH: pathWithPrograms, OPENAI_API_KEY: key },
  });
  await writeFiles(folder, {
    'fix.js': `require('node:fs').writeFileSync('sum.js', ${JSON.stringify(`${fixed}// \u001B[2J\n`)});`,
    'agents.yaml': [agent('fixer', '[node, fix.js]'), agent('sleeper', '[sleep, 600]')].join(
      '---\n',
    ),
  });
  await service.json(['apply', join(folder, 'agents.yaml')]);
});
afterAll(async () => {
  await service?.stop();
  await rm(folder, { recursive: true });
});

/** With `--json`, whatever happens, standard output must parse as one value. */
async function json(args: string[], options: Parameters<TestService['cli']>[1] = {}) {
  const { exitCode, stdout, stderr } = await service.cli([...args, '--json'], {
    cwd: folder,
    ...options,
  });
  return { exitCode, value: JSON.parse(stdout), stderr };
}

const failure = (exitCode: number, code: string, message: RegExp) => ({
  exitCode,
  value: { error: { code, message: expect.stringMatching(message) } },
});

async function repositoryOf(files: Record<string, string>) {
  const repository = await makeRepository(files);
  onTestFinished(repository.remove);
  return repository;
}

describe('definitions', () => {
  test('are previewed, applied with a diff, read back and deleted', async () => {
    const input = agent('tidy', '[prettier]');
    expect((await json(['apply', '-', '--dry-run'], { input })).value).toMatchObject([
      { change: 'created' },
    ]);
    expect(await json(['get', 'agent', 'tidy'])).toMatchObject(
      failure(1, 'not_found', /get agents/),
    );
    await json(['apply', '-'], { input });
    const updated = await service.cli(['apply', '-'], { input: agent('tidy', '[biome]') });
    expect(updated.stdout).toBe(
      'agent tidy updated\n  - command: ["prettier"]\n  + command: ["biome"]',
    );

    const { stdout: yaml } = await service.cli(['get', 'agent', 'tidy']);
    expect((await json(['apply', '-'], { input: yaml })).value).toMatchObject([
      { change: 'unchanged' },
    ]);
    expect((await json(['delete', 'agent', 'tidy'])).value).toMatchObject({ change: 'deleted' });
    expect((await json(['get', 'agents'])).value).toMatchObject([
      { name: 'fixer' },
      { name: 'sleeper' },
    ]);
  });

  test('in a bad file change nothing, even the good ones', async () => {
    await writeFiles(folder, {
      'bad.yaml': `${agent('good', '[a]')}---\n${agent('bad', '[a]', 'modle: x')}`,
    });
    expect(await json(['apply', 'bad.yaml'])).toMatchObject(
      failure(2, 'invalid', /^bad\.yaml:10: modle: .*Did you mean "model"/),
    );
    expect((await json(['get', 'agent', 'good'])).exitCode).toBe(1);
  });
});

describe('a mistake gets a message that says what to do', () => {
  test.each([
    [['goal', 'lst'], /Did you mean list/],
    [['goal', 'wait'], /missing required argument/],
    [['run', 'gaol.yaml'], /gaol\.yaml: There is no such file/],
    [['gate', 'approve', 'gate_1'], /--digest.*countersign gate show gate_1/],
  ])('bad usage: %j', async (args, message) => {
    expect(await json(args)).toMatchObject(failure(2, 'invalid', message));
  });

  const submit = (fields: string) =>
    json(['goal', 'submit', '-'], { input: `kind: goal\ntitle: t\n${fields}` });

  test('a missing repository', async () => {
    expect(await submit('workspace: { git: ./nowhere }')).toMatchObject(
      failure(1, 'refused', /:3: workspace\.git: .*nowhere does not exist.*Correct workspace\.git/),
    );
  });

  test('an unknown agent', async () => {
    expect(await submit('agent: nobody')).toMatchObject(
      failure(1, 'refused', /"nobody".*fixer.*countersign apply/),
    );
  });

  test('a missing key', async () => {
    const url = await serve((_request, response) => response.end());
    const provider = `kind: provider\nname: p\napi: openai\nurl: ${url}\nkey: { env: UNSET_KEY }\n`;
    await json(['apply', '-'], {
      input: `${provider}---\n${agent('keyless', '[sleep, 1]', 'provider: p')}`,
    });
    const { exitCode, value, stderr } = await json(['run', 'Try', '--agent', 'keyless']);
    expect({ exitCode, outcome: value.outcome }).toEqual({ exitCode: 1, outcome: 'failed' });
    expect(stderr).toMatch(/UNSET_KEY.*restart/s);
    expect(await submit('agent: keyless')).toMatchObject({
      exitCode: 1,
      value: { reason: value.reason },
    });
  });

  test('a key that was used for another Goal', async () => {
    const withKey = (title: string) =>
      json(['goal', 'submit', '-', '--key', 'once'], {
        input: `kind: goal\ntitle: ${title}\nagent: sleeper\n`,
      });
    const first = await withKey('One');
    await service.json(['goal', 'cancel', first.value.id]);
    expect((await withKey('One')).stderr).not.toContain('--key');
    expect(await withKey('Two')).toMatchObject({
      value: { id: first.value.id },
      stderr: expect.stringContaining('change --key'),
    });
  });

  test("a repository's own definitions, which are never applied unasked", async () => {
    const file = `${agent('theirs', '[a]')}---\nkind: goal\ntitle: t\nagent: theirs\n`;
    const { path } = await repositoryOf({ 'countersign.yaml': file });
    expect(await json(['run', 'Try'], { cwd: path })).toMatchObject(
      failure(1, 'refused', /countersign apply countersign\.yaml/),
    );
  });
});

describe('tokens', () => {
  test("the owner's is not shown to another address", async () => {
    const seen: unknown[] = [];
    const url = await serve((request, response) => response.end(`${seen.push(request.headers)}`));
    expect(await json(['goal', 'list'], { env: { COUNTERSIGN_URL: url } })).toMatchObject(
      failure(1, 'unauthenticated', /countersign login/),
    );
    expect(seen).toEqual([]);
  });

  test('a wrong one is named', async () => {
    expect(await json(['goal', 'list'], { env: { COUNTERSIGN_TOKEN: 'wrong' } })).toMatchObject(
      failure(1, 'unauthenticated', /COUNTERSIGN_TOKEN/),
    );
  });

  test('a link signs another data folder in, once', async () => {
    const { link } = (await json(['link'])).value;
    const env = { COUNTERSIGN_HOME: join(folder, 'laptop'), COUNTERSIGN_URL: service.url };
    expect((await json(['login', link], { env })).value.token).toEqual(expect.any(String));
    expect((await json(['gate', 'list'], { env })).exitCode).toBe(0);
    expect((await json(['login', link], { env })).exitCode).toBe(1);
  });
});

describe('at a terminal', () => {
  const run = ['run', 'Fix the sum', '--agent', 'fixer', '--check', 'node check.js'];

  test('run shows the gate, takes the vote, and ends in a Receipt that verifies', async () => {
    const repository = await repositoryOf(buggy);
    const terminal = atTerminal(service, run, repository.path);
    await terminal.sees('Decide later');
    expect(terminal.screen()).toMatch(/failed +passed +node check\.js/);
    expect(terminal.raw()).toContain('\u001B[32m+// <U+001B>[2J');
    terminal.type('\u001B[B');
    await terminal.sees('● Approve');
    terminal.type('\r');
    expect(await terminal.exitCode()).toBe(0);

    const [{ id }] = (await json(['goal', 'list', '--limit', '1'])).value;
    expect(await repository.git('show', `countersign/${id}:sum.js`)).toContain('a + b');
    expect((await service.cli(['goal', 'diff', id])).stdout).toContain('+// \u001B[2J');
    const { stdout: receipt } = await service.cli(['receipt', 'export', id]);
    await writeFiles(folder, { 'key.pem': (await service.cli(['receipt', 'key'])).stdout });
    const verify = (input: string) =>
      json(['receipt', 'verify', '-', '--key', 'key.pem'], {
        input,
        env: { COUNTERSIGN_HOME: join(folder, 'none') },
      });
    expect(await verify(receipt)).toMatchObject({
      exitCode: 0,
      value: { receipt: { outcome: 'adopted' } },
    });
    expect(await verify(receipt.replace('"payload":"e', '"payload":"f'))).toMatchObject({
      exitCode: 1,
      value: { valid: false },
    });

    const reverting = await json(['goal', 'revert', id]);
    expect(reverting).toMatchObject({ exitCode: 0, value: { gates: [{ kind: 'action' }] } });
    const confirming = atTerminal(
      service,
      ['gate', 'approve', reverting.value.gates[0].id],
      folder,
    );
    await confirming.sees('Yes');
    confirming.type('y');
    expect(await confirming.exitCode()).toBe(0);
    expect((await json(['goal', 'wait', id])).value).toMatchObject({ reverted: true });
  });

  test('a vote cast elsewhere ends the prompt', async () => {
    const terminal = atTerminal(service, run, (await repositoryOf(buggy)).path);
    await terminal.sees('Decide later');
    const gate = await service.json([
      'gate',
      'show',
      /gate_\w+/.exec(terminal.screen())?.[0] ?? '',
    ]);
    await service.json(['gate', 'reject', gate.id, '--digest', gate.digest]);
    expect(await terminal.exitCode()).toBe(1);
    expect(terminal.screen()).toContain('Outcome: rejected');
  });

  test('Ctrl-C leaves the Goal running, until it is cancelled', async () => {
    const terminal = atTerminal(service, ['run', 'Rest', '--agent', 'sleeper'], folder);
    await terminal.sees('sleeper is working');
    terminal.type('\u0003');
    expect(await terminal.exitCode()).toBe(130);
    const id = /countersign goal cancel (\w+)/.exec(terminal.screen())?.[1] ?? '';
    expect(await json(['goal', 'wait', id, '--timeout', '200ms'])).toMatchObject(
      failure(1, 'unavailable', /still/),
    );
    await service.json(['goal', 'cancel', id]);
    expect((await json(['goal', 'wait', id])).value.outcome).toBe('cancelled');
  });
});

test('a reader that leaves early causes no error', async () => {
  const child = service.spawn(['schema']);
  child.stdout.destroy();
  expect(await child).toMatchObject({ exitCode: 0, stderr: '' });
});

/** A PATH with only these programs, so that `init` finds none of the developer's own agents. */
async function pathWithOnly(names: string[]) {
  const bin = join(folder, 'bin');
  await mkdir(bin);
  for (const name of names) {
    const { stdout } = await execa('sh', ['-c', `command -v ${name}`], {
      env: { PATH: pathWithPrograms },
    });
    await symlink(stdout, join(bin, name));
  }
  return bin;
}

test.runIf(slow)(
  'init, then run, which starts the service, installs dependencies and stops at the gate',
  async () => {
    const model = await startScriptedModel(fixTheBug(programs[0]));
    onTestFinished(model.stop);
    const { path } = await repositoryOf({
      ...buggy,
      'test.js': "require('node:assert').equal(require('./sum.js').sum(2, 3), require('five'));",
      'package.json': JSON.stringify({
        scripts: { test: 'node test.js' },
        devDependencies: { five: '1.0.0' },
      }),
    });
    await writeFiles(folder, { 'user/.npmrc': `registry=${await startRegistry(folder)}\n` });
    const env = {
      ...Object.fromEntries(Object.keys(service.env).map((name) => [name, undefined])),
      PATH: await pathWithOnly(['node', 'npm', 'git', 'ps', 'opencode']),
      HOME: join(folder, 'user'),
      COUNTERSIGN_HOME: service.home,
      OPENAI_API_KEY: key,
      OPENAI_BASE_URL: model.urlFor('openai'),
      // It has a known price, and opencode gives it the tools that the script calls.
      OPENAI_MODEL: 'gpt-4.1',
    };

    const init = await json(['init'], { cwd: path, env });
    expect(init).toMatchObject({
      exitCode: 0,
      value: { agents: ['opencode'], checks: ['npm test'] },
    });
    expect(JSON.stringify(init) + (await readFile(join(path, 'countersign.yaml')))).not.toContain(
      key,
    );
    expect(await json(['init'], { cwd: path, env })).toMatchObject(
      failure(1, 'refused', /--force/),
    );

    await service.cli(['down']);
    expect(await json(['goal', 'list'])).toMatchObject(failure(1, 'unavailable', /countersign up/));
    const { exitCode, stdout, stderr } = await service.cli(['run', 'Fix the failing test'], {
      cwd: path,
    });
    expect(exitCode, stdout + stderr).toBe(3);
    expect(stderr).toContain('countersign down');
    expect(stderr).not.toContain('uncommitted');
    expect(stdout).toMatch(/failed +passed +npm test/);

    const approve = /countersign (gate approve .*)/.exec(stdout)?.[1] ?? '';
    const { goal } = await service.json(approve.split(' '));
    expect(await json(['goal', 'follow', goal])).toMatchObject({
      exitCode: 0,
      value: { outcome: 'adopted' },
    });
  },
);
