import type { AgentRequest } from './adapter';

/** What a program with no profile is told: its own `env:`, and the values that die with the turn. */
export function turnEnv({ env, token, models, mcpUrl }: AgentRequest): Record<string, string> {
  return {
    ...env,
    COUNTERSIGN_TURN_TOKEN: token,
    COUNTERSIGN_MCP_URL: mcpUrl,
    ...(models ? { COUNTERSIGN_MODEL_URL: models.url } : {}),
  };
}
