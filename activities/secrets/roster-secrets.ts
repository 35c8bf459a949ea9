import type { Agent } from '@countersign/workflows/protocol/definitions';
import type { RosterEntry } from '@countersign/workflows/protocol/goal';
import type { Secrets } from './secrets';

/** The agent's own `env:`, with the secrets that were explicitly handed to it. */
export async function resolveEnv(secrets: Secrets, agent: Agent): Promise<Record<string, string>> {
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(agent.env)) {
    env[name] =
      typeof value === 'string' ? value : await secrets.resolve(value, `The agent "${agent.name}"`);
  }
  return env;
}

/** Throws if one is missing. Afterwards the scrubber knows them all, even in a new worker. */
export async function resolveRosterSecrets(secrets: Secrets, roster: RosterEntry[]): Promise<void> {
  for (const { agent, provider } of roster) {
    await resolveEnv(secrets, agent);
    if (provider?.key) await secrets.resolve(provider.key, `The provider "${provider.name}"`);
  }
}
