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

/** Throws if the agent's or its provider's are missing. */
export async function requireSecrets(
  secrets: Secrets,
  { agent, provider }: RosterEntry,
): Promise<void> {
  await resolveEnv(secrets, agent);
  if (provider?.key) await secrets.resolve(provider.key, `The provider "${provider.name}"`);
}

/** Teaches the scrubber those that can be found, which a new worker has yet to see. */
export async function learnRosterSecrets(secrets: Secrets, roster: RosterEntry[]): Promise<void> {
  const references = roster.flatMap(({ agent, provider }) => [
    ...Object.values(agent.env),
    provider?.key,
  ]);
  for (const reference of references) {
    if (typeof reference === 'object') await secrets.resolve(reference, 'The Goal').catch(() => {});
  }
}
