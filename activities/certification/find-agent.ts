import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { RosterEntry } from '@countersign/workflows/protocol/goal';
import { listed } from '@countersign/workflows/rules/wording';
import { readDefinitions } from '../definitions/read-definitions';

/** The agent as it is defined now, whatever phases it lists. */
export async function findAgent(
  db: Transaction,
  project: string,
  name: string,
): Promise<RosterEntry> {
  const applied = await readDefinitions(db, project);
  const agents = applied.flatMap(({ definition: agent, digest }) =>
    agent.kind === 'agent' ? [{ agent, digest }] : [],
  );
  const found = agents.find(({ agent }) => agent.name === name);
  if (!found) {
    const names = agents.map(({ agent }) => agent.name);
    const advice =
      names.length > 0 ? `Name one that there is (${listed(names, 8)}), or define` : 'Define';
    const message = `The project "${project}" has no agent "${name}". ${advice} it in a \`kind: agent\` document and run: countersign apply FILE`;
    throw new CountersignError('not_found', message);
  }
  const provider = applied
    .flatMap(({ definition }) => (definition.kind === 'provider' ? [definition] : []))
    .find((each) => each.name === found.agent.provider);
  return { ...found, provider: provider ?? null };
}
