import { agentWith } from '@countersign/test/harness/agent-turn';
import { makeBench } from '@countersign/test/harness/sandbox-bench';
import { Profile } from '@countersign/workflows/protocol/definitions';
import { expect, test } from 'vitest';
import { borrowLogin, loginHosts } from './login';
import { hasOwnLogin, profiles } from './profiles/profiles';

const own = (profile: string, more = {}) =>
  agentWith({ adapter: 'acp', profile, login: 'own', ...more });
const tokenExpiring = (atMs: number) =>
  `a.${Buffer.from(`{"exp":${atMs / 1000}}`).toString('base64url')}.b`;
const [past, future] = [Date.UTC(2001, 0), Date.UTC(2200, 0)];

const expiring = (atMs: number) => [
  {
    profile: 'claude',
    host: 'api.anthropic.com',
    token: 'lent',
    file: {
      claudeAiOauth: { accessToken: 'lent', refreshToken: 'withheld', expiresAt: atMs },
      mcpOAuth: { tracker: { accessToken: 'withheld' } },
    },
  },
  {
    profile: 'codex',
    host: 'chatgpt.com',
    token: tokenExpiring(atMs),
    file: {
      OPENAI_API_KEY: 'withheld',
      tokens: { access_token: tokenExpiring(atMs), refresh_token: 'withheld' },
    },
  },
  {
    profile: 'opencode',
    model: 'openai/gpt-5',
    host: 'chatgpt.com',
    token: 'lent',
    file: {
      openrouter: { type: 'api', key: 'withheld' },
      openai: { type: 'oauth', access: 'lent', refresh: 'withheld', expires: atMs },
    },
  },
];

test.each([
  ...expiring(future),
  {
    profile: 'copilot',
    host: 'api.githubcopilot.com',
    token: 'lent',
    file: { copilotTokens: { 'github:ana': 'lent' }, trustedFolders: ['withheld'] },
  },
])(
  '$profile is lent its token, and nothing else in the file',
  ({ profile, model, host, token, file }) => {
    const bench = makeBench();
    expect(hasOwnLogin(profile, bench.userHome)).toBe(false);
    bench.write(`user/${profiles[profile].login.file}`, JSON.stringify(file));

    const loan = borrowLogin(own(profile, { model }), bench.userHome);

    expect(hasOwnLogin(profile, bench.userHome)).toBe(true);
    expect(loan.secrets).toEqual([token]);
    expect(loan.files[profiles[profile].login.file]).toContain(token);
    expect(JSON.stringify(loan)).not.toContain('withheld');
    expect(loginHosts(own(profile, { model }))).toContain(host);
  },
);

test.each(expiring(past))("$profile's expired login is refused", ({ profile, model, file }) => {
  const bench = makeBench();
  bench.write(`user/${profiles[profile].login.file}`, JSON.stringify(file));
  expect(() => borrowLogin(own(profile, { model }), bench.userHome)).toThrow(
    /has expired.*sign in/,
  );
});

test("a token in the agent's env does instead of the file", () => {
  const agent = own('claude', { env: { CLAUDE_CODE_OAUTH_TOKEN: { env: 'TOKEN' } } });
  expect(borrowLogin(agent, makeBench().userHome)).toEqual({ files: {}, secrets: [] });
});

test.each(Profile.options)('%s with a provider is not let through to its vendor', (profile) => {
  expect(loginHosts(agentWith({ adapter: 'acp', profile, provider: 'p', model: 'm' }))).toEqual([]);
});
