import type { AgentProfile } from './profile';

export const qwen: AgentProfile = {
  program: 'qwen',
  npmPackage: '@qwen-code/qwen-code',
  apis: ['openai'],
  usual: {
    api: 'openai',
    url: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
    model: 'qwen/qwen3-coder-plus',
  },
  // Its maker has discontinued the sign-in, and its plans now come with keys.
  login: null,
  settings: ({ model, gateway }) => ({
    arguments: ['--acp'],
    env: {
      // Otherwise its first model call goes out before it has listed the kernel's tools.
      QWEN_CODE_LEGACY_MCP_BLOCKING: '1',
      ...(model && { OPENAI_MODEL: model }),
      ...(gateway && { OPENAI_BASE_URL: gateway.url, OPENAI_API_KEY: gateway.key }),
    },
    files: {
      '.qwen/settings.json': JSON.stringify({
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'openai' } },
        tools: { approvalMode: 'default', toolSearch: { enabled: false } },
        memory: { enableManagedAutoMemory: false },
      }),
    },
  }),
};
