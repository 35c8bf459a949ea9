import { randomUUID } from 'node:crypto';
import type { ModelApi } from '@countersign/workflows/protocol/definitions';
import { z } from 'zod';
import type { AgentProfile, ProfileTurn } from './profile';

const clients: Record<ModelApi, { npm: string; path: string }> = {
  openai: { npm: '@ai-sdk/openai-compatible', path: '' },
  anthropic: { npm: '@ai-sdk/anthropic', path: '/v1' },
  gemini: { npm: '@ai-sdk/google', path: '/v1beta' },
};

const vendorHosts = new Map([
  ['opencode', ['opencode.ai']],
  ['opencode-go', ['opencode.ai']],
  ['openai', ['chatgpt.com', 'api.openai.com']],
  ['anthropic', ['api.anthropic.com']],
  ['google', ['generativelanguage.googleapis.com']],
  ['github-copilot', ['api.githubcopilot.com', 'api.github.com']],
  ['openrouter', ['openrouter.ai']],
]);

const Entry = z.looseObject({ type: z.string(), expires: z.number().optional() });

export const opencode: AgentProfile = {
  program: 'opencode',
  npmPackage: 'opencode-ai',
  apis: ['openai', 'anthropic', 'gemini'],
  usual: { api: 'anthropic', keyVariable: 'ANTHROPIC_API_KEY', model: 'claude-sonnet-4-6' },
  login: {
    file: '.local/share/opencode/auth.json',
    signIn: '`opencode auth login`, for the VENDOR of `model: VENDOR/MODEL`',
    hosts: (model) =>
      [...vendorHosts].flatMap(([vendor, hosts]) => (isFor(model, vendor) ? hosts : [])),
    lend(file, model) {
      const vendor = Object.keys(file).find((name) => isFor(model, name));
      const entry = Entry.safeParse(vendor && file[vendor]).data;
      if (!vendor || !entry) return null;
      // GitHub's entry never expires, and its `refresh` is the token itself.
      if (!entry.expires) return { file: { [vendor]: entry } };
      return { file: { [vendor]: { ...entry, refresh: '' } }, expiresAtMs: entry.expires };
    },
  },
  settings: (turn) => ({
    arguments: ['acp', '--port', `${turn.sparePort}`],
    env: {
      // It opens an HTTP API of its own, which outside a sandbox anyone on the machine could reach.
      OPENCODE_SERVER_PASSWORD: randomUUID(),
      OPENCODE_CONFIG_CONTENT: JSON.stringify(configuration(turn)),
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_CLAUDE_CODE: '1',
      OPENCODE_DISABLE_SHARE: '1',
      OPENCODE_PURE: '1',
      // Its default plugins are the ones that sign in to subscriptions.
      ...(turn.gateway && { OPENCODE_DISABLE_DEFAULT_PLUGINS: '1' }),
    },
    // It would fetch its plugin kit at each start. The agent's own npm commands are left alone.
    files: { '.config/opencode/.npmrc': 'offline=true\n' },
  }),
};

function isFor(model: string | null, vendor: string): boolean {
  return model === null || model.startsWith(`${vendor}/`);
}

function configuration({ model, gateway }: ProfileTurn): object {
  const always = {
    autoupdate: false,
    share: 'disabled',
    snapshot: false,
    // Nobody is there to answer its question tool.
    permission: { '*': 'allow', question: 'deny' },
  };
  if (!gateway || !model) return { ...always, ...(model && { model }) };
  const { npm, path } = clients[gateway.api];
  return {
    ...always,
    enabled_providers: ['countersign'],
    model: `countersign/${model}`,
    small_model: `countersign/${model}`,
    provider: {
      countersign: {
        npm,
        options: { baseURL: `${gateway.url}${path}`, apiKey: gateway.key },
        models: { [model]: { tool_call: true, limit: { context: 128_000, output: 16_384 } } },
      },
    },
  };
}
