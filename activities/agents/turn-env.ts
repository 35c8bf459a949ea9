import type { AgentRequest } from './adapter';

/** What a program with no profile is told: its own `env:`, and the values that die with the turn. */
export function turnEnv({ env, token, models }: AgentRequest): Record<string, string> {
  return {
    ...env,
    COUNTERSIGN_TURN_TOKEN: token,
    ...(models ? { COUNTERSIGN_MODEL_URL: models.url } : {}),
  };
}
