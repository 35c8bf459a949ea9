import { z } from 'zod';
import type { AgentProfile, ProfileTurn } from './profile';

const Auth = z.looseObject({ tokens: z.looseObject({ access_token: z.string() }) });

export const codex: AgentProfile = {
  program: 'codex-acp',
  npmPackage: '@agentclientprotocol/codex-acp',
  apis: ['openai'],
  usual: { api: 'openai', keyVariable: 'OPENAI_API_KEY', model: 'gpt-5.4' },
  login: {
    file: '.codex/auth.json',
    signIn: '`codex login`',
    hosts: () => ['chatgpt.com'],
    lend(file) {
      const auth = Auth.safeParse(file).data;
      if (!auth) return null;
      return {
        file: { ...auth, OPENAI_API_KEY: null, tokens: { ...auth.tokens, refresh_token: '' } },
        expiresAtMs: expiryOf(auth.tokens.access_token),
      };
    },
  },
  settings: (turn) => ({
    arguments: [],
    env: {
      CODEX_HOME: `${turn.home}/.codex`,
      NO_BROWSER: '1',
      // Its own sandbox cannot start inside every one of ours, and would shut the door.
      INITIAL_AGENT_MODE: 'agent-full-access',
      ...(turn.gateway && { COUNTERSIGN_TURN_TOKEN: turn.gateway.key }),
    },
    files: { '.codex/config.toml': configuration(turn) },
  }),
};

// A JSON string is also a TOML one.
function configuration({ model, gateway }: ProfileTurn): string {
  return [
    model && `model = ${JSON.stringify(model)}`,
    gateway && 'model_provider = "countersign"',
    'check_for_update_on_startup = false',
    'web_search = "disabled"',
    '[analytics]\nenabled = false',
    '[feedback]\nenabled = false',
    '[features]\nplugins = false\napps = false',
    gateway &&
      '[model_providers.countersign]\nname = "Countersign"\nwire_api = "responses"\n' +
        `env_key = "COUNTERSIGN_TURN_TOKEN"\nbase_url = ${JSON.stringify(gateway.url)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function expiryOf(jsonWebToken: string): number | undefined {
  const claims = Buffer.from(jsonWebToken.split('.')[1] ?? '', 'base64url').toString();
  const seconds = /"exp": *(\d+)/.exec(claims)?.[1];
  return seconds ? Number(seconds) * 1000 : undefined;
}
