import { chmodSync } from 'node:fs';
import { agentWith } from '@countersign/test/harness/agent-turn';
import { makeBench } from '@countersign/test/harness/sandbox-bench';
import { Profile, Provider } from '@countersign/workflows/protocol/definitions';
import { expect, test } from 'vitest';
import { findPrice } from '../budgets/prices';
import { createAgents } from './create-agents';
import { profiles } from './profiles/profiles';

const provider = (api: string, url?: string) =>
  Provider.parse({ kind: 'provider', name: 'p', api, url });

function setUp() {
  const bench = makeBench();
  bench.env.PATH = `${bench.userHome}/bin`;
  const { preflight } = createAgents(bench);
  return {
    bench,
    check: (fields, api?) => preflight(agentWith(fields), api ? provider(api) : null),
  };
}

test('a profile needs a provider that it can speak to, or a login', async () => {
  const { bench, check } = setUp();
  bench.write('user/bin/gemini', '');
  const gemini = { adapter: 'acp', profile: 'gemini', model: 'm' };

  await expect(check({ ...gemini, provider: 'p' }, 'gemini')).resolves.toBeUndefined();
  await expect(check({ ...gemini, provider: 'p' }, 'anthropic')).rejects.toThrow(
    /cannot speak the anthropic API.*claude, opencode/,
  );
  await expect(check({ ...gemini, login: 'own' })).rejects.toThrow(
    /no login was found in .*oauth_creds.json.*running `gemini`/,
  );
});

test('a profile that is not installed is refused with its npm package', async () => {
  const agent = agentWith({ adapter: 'acp', profile: 'codex', provider: 'p', model: 'm' });
  // Whether it is on the system's own PATH is beyond a test's control.
  const sandboxes = { ...makeBench().sandboxes, findProgram: async () => null };
  await expect(
    createAgents({ sandboxes, env: {} }).preflight(agent, provider('openai')),
  ).rejects.toThrow('npm install -g @agentclientprotocol/codex-acp');
});

test('a model needs no program, on any API', async () => {
  const { bench, check } = setUp();
  const agent = { adapter: 'model', provider: 'p', model: 'm' };

  await expect(check(agent, 'gemini')).resolves.toBeUndefined();
  await expect(check({ ...agent, mounts: [`${bench.root}/gone`] }, 'openai')).rejects.toThrow(
    'mounts',
  );
});

test('a command needs its program, its script and its mounts', async () => {
  const { bench, check } = setUp();
  const run = (command, more = {}) => check({ adapter: 'command', command, ...more });
  const script = bench.write('user/agent.js', '');

  await expect(run(['node', script, '/made/later.js'])).resolves.toBeUndefined();
  await expect(run([script])).resolves.toBeUndefined();
  await expect(run(['no-such-program'])).rejects.toThrow('no-such-program, which is not installed');
  await expect(run(['node', `${bench.root}/gone.js`])).rejects.toThrow(
    'gone.js, which does not exist',
  );
  await expect(run(['true'], { mounts: [`${bench.root}/gone`] })).rejects.toThrow(
    'Mend its `mounts`',
  );
  await expect(run([bench.write('user/.countersign/agent', '')])).rejects.toThrow('data folder');
  chmodSync(script, 0o644);
  await expect(run([script])).rejects.toThrow('chmod +x');
});

test.each(Profile.options)(
  "%s's usual model has a known price, on an API that it speaks",
  (name) => {
    const { apis, usual } = profiles[name];
    expect(apis).toContain(usual.api);
    expect(findPrice(provider(usual.api, usual.url), usual.model)).not.toBeNull();
  },
);
