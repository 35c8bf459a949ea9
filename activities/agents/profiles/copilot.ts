import type { AgentProfile } from './profile';

const tokenField = /^copilot_?tokens$/i;
const userField = /^(last_?)?logged_?in_?users?$/i;

export const copilot: AgentProfile = {
  program: 'copilot',
  npmPackage: '@github/copilot',
  apis: ['openai'],
  usual: { api: 'openai', keyVariable: 'OPENAI_API_KEY', model: 'gpt-4.1' },
  login: {
    // The token is here only on a machine with no keychain.
    file: '.copilot/config.json',
    signIn: '`copilot login`',
    tokenVariable: 'COPILOT_GITHUB_TOKEN',
    hosts: () => [
      'api.github.com',
      'api.githubcopilot.com',
      ...['individual', 'business', 'enterprise'].map((plan) => `api.${plan}.githubcopilot.com`),
    ],
    lend(file) {
      const kept = Object.entries(file).filter(
        ([field]) => tokenField.test(field) || userField.test(field),
      );
      const hasToken = kept.some(([field]) => tokenField.test(field));
      return hasToken ? { file: Object.fromEntries(kept) } : null;
    },
  },
  settings: ({ model, gateway }) => ({
    arguments: ['--acp', '--no-auto-update', '--disable-builtin-mcps'],
    env: {
      ...(model && { COPILOT_MODEL: model }),
      ...(gateway && {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: gateway.url,
        COPILOT_PROVIDER_API_KEY: gateway.key,
      }),
    },
    files: {},
  }),
};
