import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { makeRepository } from '../harness/repository';
import { type Script, startScriptedModel } from '../harness/scripted-model';
import { cliPath, startService, type TestService } from '../harness/service';
import { readPage } from '../manual/pages';

const buggy = {
  'sum.js': 'exports.sum = (a, b) => a - b;\n',
  'test.js': "require('node:assert').equal(require('./sum.js').sum(2, 3), 5);\n",
  'package.json': JSON.stringify({ scripts: { test: 'node test.js' } }),
};

const fixTheSum: Script = ({ messages }) => {
  const results = messages.filter(({ role }) => role === 'tool');
  const input = { path: 'sum.js', text: 'exports.sum = (a, b) => a + b;\n', overwrite: true };
  const { plan, token } = results.length === 2 ? JSON.parse(results[1].content) : {};
  const call = [
    { name: 'describe', arguments: { id: 'files.write' } },
    { name: 'validate', arguments: { steps: [{ capability: 'files.write', input }] } },
    { name: 'commit', arguments: { plan, token } },
  ][results.length];
  return call ? { toolCalls: [call] } : { text: 'The sum now adds.' };
};

/** A newcomer's PATH and home, so that `init` finds none of this machine's agents or logins. */
async function newcomer(service: TestService) {
  const home = join(service.home, 'newcomer');
  await mkdir(home);
  for (const name of ['sh', 'node', 'npm', 'git', 'ps']) {
    const { stdout } = await execa('sh', ['-c', `command -v ${name}`]);
    await symlink(stdout, join(home, name));
  }
  const launcher = `#!/bin/sh\nexec node '${cliPath}' "$@"\n`;
  await writeFile(join(home, 'countersign'), launcher, { mode: 0o755 });
  return { PATH: home, HOME: home, COUNTERSIGN_HOME: service.home };
}

test('the commands of "Getting started" lead from the example to a verified Receipt', async () => {
  const model = await startScriptedModel(fixTheSum);
  onTestFinished(model.stop);
  const keys = { OPENAI_API_KEY: 'sk-getting-started', OPENAI_BASE_URL: model.urlFor('openai') };
  const service = await startService({ args: ['--example'], env: keys });
  onTestFinished(service.stop);
  const repository = await makeRepository(buggy);
  onTestFinished(repository.remove);
  const env = { ...(await newcomer(service)), ...keys, OPENAI_MODEL: 'gpt-4.1' };

  /** Runs each line as a reader would, who takes ids and digests from what was printed before. */
  async function follow(block: string, { exitCode = 0, title = '' } = {}): Promise<string> {
    let printed = '';
    const idOf = (kind: string) =>
      printed
        .split('\n')
        .find((line) => line.includes(title) && line.includes(`${kind}_`))
        .match(new RegExp(`${kind}_\\w+`))[0];
    for (const line of block.split('\n')) {
      const command = line
        .replace(/GATE|GOAL/, (word) => idOf(word.toLowerCase()))
        .replace('DIGEST', () => /--digest (\S+)/.exec(printed)[1]);
      const options = { cwd: repository.path, env, extendEnv: false, input: '', reject: false };
      const result = await execa('sh', ['-c', command], options);
      expect(result.exitCode, `${command}\n${result.stdout}\n${result.stderr}`).toBe(exitCode);
      printed += `${result.stdout}\n`;
    }
    return printed;
  }

  async function outcomeOf(title: string): Promise<string> {
    const goals = await service.json(['goal', 'list']);
    const { id } = goals.find((goal) => goal.title === title);
    return (await service.json(['goal', 'follow', id])).outcome;
  }

  // Both ways to install end in the `up --example` that has been run above.
  const blocks = readPage('docs/getting-started.md').blocks.map(({ text }) => text);
  const [start, install, approve, init, run, branches, verify, ...others] = blocks;
  expect([start, install.split('\n').at(-1)]).toEqual(['npm start', 'countersign up --example']);
  expect(others).toEqual([]);

  const example = 'Rename UserManager to AccountService';
  await follow(approve, { title: example });
  expect(await outcomeOf(example)).toBe('adopted');

  expect(await follow(init)).toContain('npm test');
  // With no terminal to ask at, `run` leaves the gate open.
  expect(await follow(run, { exitCode: 3 })).toMatch(/failed +passed +npm test/);
  const title = 'Fix the failing test';
  await follow(approve, { title });
  expect(await outcomeOf(title)).toBe('adopted');

  const branch = (await follow(branches)).trim();
  expect(await repository.git('show', `${branch}:sum.js`)).toContain('a + b');
  expect(await repository.git('diff')).toBe('');
  expect(await follow(verify, { title })).toMatch(/is valid[\s\S]*adopted/i);
});
