import type { AgentProfile } from './profile';

export const gemini: AgentProfile = {
  program: 'gemini',
  npmPackage: '@google/gemini-cli',
  apis: ['gemini'],
  usual: { api: 'gemini', keyVariable: 'GEMINI_API_KEY', model: 'gemini-3.5-flash' },
  login: {
    file: '.gemini/oauth_creds.json',
    signIn: '`gemini`',
    hosts: () => ['cloudcode-pa.googleapis.com', 'oauth2.googleapis.com', 'www.googleapis.com'],
    // Its access token lasts an hour, and Google's refresh tokens can be used again and again.
    lend: (file) => (file.refresh_token || file.access_token ? { file } : null),
  },
  settings: ({ model, gateway }) => ({
    arguments: ['--acp', ...(model ? ['-m', model] : [])],
    env: {
      GEMINI_CLI_NO_RELAUNCH: 'true',
      NO_BROWSER: 'true',
      ...(gateway && { GOOGLE_GEMINI_BASE_URL: gateway.url, GEMINI_API_KEY: gateway.key }),
    },
    files: {
      '.gemini/settings.json': JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: {
          auth: { selectedType: gateway ? 'gemini-api-key' : 'oauth-personal' },
          folderTrust: { enabled: false },
        },
      }),
    },
  }),
};
