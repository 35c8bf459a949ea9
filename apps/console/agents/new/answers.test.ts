import { profiles } from '@countersign/activities/agents/profiles/profiles';
import { expect, test } from 'vitest';
import { draftAgent, OWN_LOGIN } from './answers';
import { withSuggestions } from './suggestions';

const programs = Object.entries(profiles).map(([profile, rest]) => ({ profile, ...rest }));
const draft = (typed, more = {}) =>
  draftAgent(withSuggestions(typed, { programs, providers: [], taken: [], ...more }), 'default');

test.each(programs)('$profile needs no answer but its name in the list', ({ profile, usual }) => {
  const { agent, provider } = draft({ profile });
  expect(agent).toMatchObject({
    adapter: 'acp',
    profile,
    provider: provider.name,
    model: usual.model,
  });
  expect([provider.api, provider.url, provider.key]).toEqual([
    usual.api,
    usual.url,
    { env: usual.keyVariable },
  ]);
});

test('a stored provider is used if the program speaks its API, and a taken name is not suggested', () => {
  const stored = { providers: [{ name: 'work', api: 'openai', models: {} }], taken: ['codex'] };
  expect(draft({ profile: 'codex' }, stored)).toMatchObject({
    agent: { name: 'codex-2', provider: 'work' },
    provider: null,
  });
  expect(draft({ profile: 'claude' }, stored).provider.api).toBe('anthropic');
  expect(draft({ provider: OWN_LOGIN })).toMatchObject({ agent: { login: 'own' }, provider: null });
});

test("the maker's key is not suggested for another address", () => {
  const local = { way: 'model', api: 'openai', url: 'http://127.0.0.1:11434/v1', model: 'small' };
  const { provider } = draft({ ...local, input: '0', output: '0' });
  expect([provider.key, provider.models]).toEqual([undefined, { small: { input: 0, output: 0 } }]);
});

test.each([
  ['node /a/agent.mjs --fast', ['node', '/a/agent.mjs', '--fast']],
  [`node "/my files/a.mjs" '$x; y'`, ['node', '/my files/a.mjs', '$x; y']],
  ...['a && b', 'A=1 b', 'a --to="b c"', 'a "$HOME"', 'a *.js'].map((text) => [
    text,
    ['sh', '-c', text],
  ]),
])('the command %s', (command, words) => {
  expect(draft({ way: 'command', command }).agent.command).toEqual(words);
});

test.each([
  [{ key: 'sk-made-up-0123' }, 'key'],
  [{ key: 'madeUpKey0123456789' }, 'key'],
  [{ url: 'localhost' }, 'url'],
  [{ name: 'my agent' }, 'name'],
  [{ model: ' ' }, 'model'],
  [{ input: '3' }, 'output'],
  [{ way: 'command' }, 'command'],
  [{ way: 'command', command: 'node ~/a.mjs' }, 'command'],
  [{ way: 'command', command: 'a', mounts: 'lib' }, 'mounts'],
])('%j is refused at %s', (typed, field) => {
  expect(Object.keys(draft(typed).faults)).toEqual([field]);
});
