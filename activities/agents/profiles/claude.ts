import { z } from 'zod';
import type { AgentProfile } from './profile';

const Credentials = z.object({
  claudeAiOauth: z.looseObject({ accessToken: z.string(), expiresAt: z.number().nullish() }),
});

export const claude: AgentProfile = {
  program: 'claude-agent-acp',
  npmPackage: '@agentclientprotocol/claude-agent-acp',
  apis: ['anthropic'],
  usual: { api: 'anthropic', keyVariable: 'ANTHROPIC_API_KEY', model: 'claude-sonnet-4-6' },
  login: {
    file: '.claude/.credentials.json',
    signIn: '`claude` (`claude setup-token` gives a token that lasts)',
    tokenVariable: 'CLAUDE_CODE_OAUTH_TOKEN',
    hosts: () => ['api.anthropic.com'],
    lend(file) {
      const oauth = Credentials.safeParse(file).data?.claudeAiOauth;
      if (!oauth) return null;
      return {
        file: { claudeAiOauth: { ...oauth, refreshToken: null } },
        expiresAtMs: oauth.expiresAt ?? undefined,
      };
    },
  },
  settings: ({ model, gateway, home }) => ({
    arguments: [],
    env: {
      CLAUDE_CONFIG_DIR: `${home}/.claude`,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
      ENABLE_TOOL_SEARCH: 'false',
      ...(model && { ANTHROPIC_MODEL: model }),
      ...(gateway && { ANTHROPIC_BASE_URL: gateway.url, ANTHROPIC_API_KEY: gateway.key }),
      // Side calls and subagents would otherwise name models that the provider may not have.
      ...(gateway &&
        model && { ANTHROPIC_SMALL_FAST_MODEL: model, CLAUDE_CODE_SUBAGENT_MODEL: model }),
    },
    files: {
      '.claude/settings.json': JSON.stringify({
        permissions: {
          // Left to itself it has a model judge each command, which is paid for and adds nothing here.
          defaultMode: 'acceptEdits',
          // Work in another worktree would be lost, and the gateway cannot price a search.
          deny: ['EnterWorktree', ...(gateway ? ['WebSearch'] : [])],
        },
      }),
    },
  }),
};
