import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { RosterEntry, Submission } from '@countersign/workflows/protocol/goal';
import { listed } from '@countersign/workflows/rules/wording';
import { readDefinitions } from './read-definitions';

/** The Goal's first choice and its fallbacks, as they are defined now. */
export async function chooseRoster(
  db: Transaction,
  submission: Submission,
): Promise<RosterEntry[]> {
  const applied = await readDefinitions(db, submission.project);
  const providers = applied.flatMap(({ definition }) =>
    definition.kind === 'provider' ? [definition] : [],
  );
  const agents = applied.flatMap(({ definition: agent, digest }): RosterEntry[] => {
    if (agent.kind !== 'agent') return [];
    const provider = providers.find(({ name }) => name === agent.provider) ?? null;
    return [{ agent, digest, provider }];
  });
  const first = submission.agent ?? theOnlyOne(agents, submission.fallback);
  return [first, ...submission.fallback].map((name) => named(agents, name));
}

function theOnlyOne(agents: RosterEntry[], fallback: string[]): string {
  const names = agents
    .filter(({ agent }) => !agent.example && executes(agent) && !fallback.includes(agent.name))
    .map(({ agent }) => agent.name);
  if (names[0] && names.length === 1) return names[0];
  throw new CountersignError(
    'refused',
    names.length === 0
      ? 'There is no agent to do this Goal. Run `countersign init` in your repository, or apply a file with a `kind: agent` document.'
      : `There are several agents: ${listed(names, 8)}. Name one with \`agent:\` in the Goal, or with --agent.`,
  );
}

function named(agents: RosterEntry[], name: string): RosterEntry {
  const entry = agents.find(({ agent }) => agent.name === name);
  if (entry && executes(entry.agent)) return entry;
  if (entry) {
    const message = `The agent "${name}" does not list \`execute\` under \`phases\`. Add it, or name another agent.`;
    throw new CountersignError('refused', message);
  }
  const names = agents.map(({ agent }) => agent.name);
  const others =
    names.length > 0 ? `Name one that there is (${listed(names, 8)}), or define` : 'Define';
  throw new CountersignError(
    'refused',
    `There is no agent "${name}". ${others} it in a \`kind: agent\` document and run: countersign apply FILE`,
  );
}

function executes(agent: RosterEntry['agent']): boolean {
  return agent.phases?.includes('execute') ?? true;
}
