import type { Transaction } from '@countersign/prisma/client';
import type { Requirement, Situation } from '@countersign/workflows/protocol/capability';
import { readConnections } from '../channels/read-channels';
import { readSettings } from '../settings/read-settings';

/** The most that a Goal of the project could have now, in a turn or in its adoption. */
export async function projectSituation(
  db: Transaction,
  project: string,
  suspended: string[],
): Promise<Situation> {
  const connections = await readConnections(db, project);
  const { hosts } = await readSettings(db);
  const holds: [Requirement, boolean][] = [
    ['repository', true],
    ['artifact', true],
    ['connection:github', connections.some(({ github }) => github)],
    ['connection:smtp', connections.some(({ smtp }) => smtp)],
    ['hosts', hosts.length > 0 || connections.some(({ http }) => http)],
  ];
  return { granted: ['*'], suspended, met: holds.filter(([, met]) => met).map(([name]) => name) };
}
