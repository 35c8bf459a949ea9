import type { Transaction } from '@countersign/prisma/client';
import type { Requirement, Situation } from '@countersign/workflows/protocol/capability';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { connectionsOf } from '../connections/of-goal';

/** What can run in a turn of this Goal. A turn never has a verified Artifact. */
export async function situationOf(
  db: Transaction,
  goal: Goal,
  { granted, suspended }: Pick<Situation, 'granted' | 'suspended'>,
): Promise<Situation> {
  const connections = await connectionsOf(db, goal);
  const has = (sort: string): boolean => connections.some((connection) => sort in connection);
  const holds: [Requirement, boolean][] = [
    ['repository', goal.base.repository !== null],
    ['connection:github', has('github')],
    ['connection:smtp', has('smtp')],
    ['hosts', (goal.submission.workspace?.network ?? []).length > 0 || has('http')],
  ];
  return { granted, suspended, met: holds.filter(([, met]) => met).map(([name]) => name) };
}
