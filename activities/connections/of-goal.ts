import type { Transaction } from '@countersign/prisma/client';
import type { Connection } from '@countersign/workflows/protocol/channel';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Submission } from '@countersign/workflows/protocol/goal';
import { readConnections } from '../channels/read-channels';

export interface Connected {
  submission: Pick<Submission, 'project' | 'connections'>;
}

/**
 * Those that the Goal names, in its order. They are not frozen with it, so that an admin can rotate
 * or withdraw one at any time: one that has been deleted is left out.
 */
export async function connectionsOf(
  db: Transaction,
  { submission: { project, connections } }: Connected,
): Promise<Connection[]> {
  if (connections.length === 0) return [];
  const all = await readConnections(db, project);
  return connections.flatMap((name) => all.find((one) => one.name === name) ?? []);
}

export async function requireConnections(db: Transaction, goal: Connected): Promise<void> {
  const { project, connections } = goal.submission;
  const found = await connectionsOf(db, goal);
  const unknown = connections.find((name) => !found.some((one) => one.name === name));
  if (unknown === undefined) return;
  throw new CountersignError(
    'refused',
    `The Goal names the connection "${unknown}", which the project "${project}" does not have. ` +
      'Correct `connections`, or ask an admin to apply a `kind: connection` document of that name.',
  );
}
