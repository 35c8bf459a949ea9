import type { Transaction } from '@countersign/prisma/client';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import { EvidenceLevel } from '@countersign/workflows/protocol/evidence';
import { FitRole } from '@countersign/workflows/protocol/reputation';
import { type Tally, weightOf } from '@countersign/workflows/rules/fit/tally';
import { versionOfAgent } from '../certification/agent-version';
import { readSettings } from '../settings/read-settings';
import { readUnlearned } from './learn';

export interface StoredTally extends Tally {
  role: FitRole;
  project: string;
  agentVersion: string;
}

/**
 * What stands about these agents, and about the project's teams. Of a project that an admin has
 * shared, only the results of an agent with the same name and definition are read.
 */
export async function readTallies(
  db: Transaction,
  project: string,
  agents: Agent[],
): Promise<StoredTally[]> {
  const { shareFit } = await readSettings(db);
  const groups = await readGroups(db, [project, ...shareFit]);
  const present = new Map(agents.map((agent) => [agent.name, versionOfAgent(agent)]));
  const tallies = new Map<string, StoredTally>();
  for (const { level, positive, goals, priced, microUsd, ...place } of groups) {
    const current = present.get(place.agent) === place.agentVersion;
    if (place.project !== project && !current) continue;
    const { agent, agentVersion, role, domain, after } = place;
    const key = JSON.stringify([place.project, agent, agentVersion, role, domain, after]);
    const nothing = { goals: 0, solved: 0, weight: 0, solvedWeight: 0, priced: 0, microUsd: 0 };
    const tally = tallies.get(key) ?? {
      ...place,
      role: FitRole.parse(place.role),
      current,
      ...nothing,
    };
    const weight = goals * weightOf[EvidenceLevel.parse(level)];
    tally.goals += goals;
    tally.solved += positive ? goals : 0;
    tally.weight += weight;
    tally.solvedWeight += positive ? weight : 0;
    tally.priced += priced;
    tally.microUsd += microUsd;
    tallies.set(key, tally);
  }
  // The same record gives the same order, however PostgreSQL grouped it.
  return [...tallies].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, tally]) => tally);
}

/** Events that are alike in all that a tally keeps apart. */
interface Group
  extends Omit<StoredTally, 'role' | 'current' | 'solved' | 'weight' | 'solvedWeight'> {
  role: string;
  level: string;
  positive: boolean;
}

async function readGroups(db: Transaction, projects: string[]): Promise<Group[]> {
  const unlearned = await readUnlearned(db);
  const stored = await db.reputationEvent.groupBy({
    by: ['project', 'agent', 'agentVersion', 'role', 'domain', 'after', 'level', 'positive'],
    where: { project: { in: projects }, goal: { notIn: unlearned.goals }, stands: true },
    _count: { _all: true, microUsd: true },
    _sum: { microUsd: true },
  });
  return [
    ...stored.map(({ _count, _sum, ...place }) => ({
      ...place,
      goals: _count._all,
      priced: _count.microUsd,
      microUsd: Number(_sum.microUsd ?? 0),
    })),
    ...unlearned.events
      .filter(({ project, stands }) => stands && projects.includes(project))
      .map(({ project, agent, agentVersion, role, domain, after, level, positive, microUsd }) => ({
        ...{ project, agent, agentVersion, role, domain, after, level, positive },
        goals: 1,
        priced: microUsd === null ? 0 : 1,
        microUsd: microUsd ?? 0,
      })),
  ];
}
