import type { Transaction } from '@countersign/prisma/client';
import { Channel, Connection } from '@countersign/workflows/protocol/channel';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { getObjects } from '../ledger/blobs';

export async function readChannels(db: Transaction, project: string): Promise<Channel[]> {
  const where = { kind: 'channel', project };
  const rows = await db.definition.findMany({ where, orderBy: { name: 'asc' } });
  return (await getObjects(db, rows, (row) => row.digest, Channel)).map(([, channel]) => channel);
}

/** Those of one project, or of all. */
export async function readConnections(db: Transaction, project?: string): Promise<Connection[]> {
  const where = { kind: 'connection', project };
  const rows = await db.definition.findMany({ where, orderBy: { name: 'asc' } });
  return (await getObjects(db, rows, (row) => row.digest, Connection)).map(([, found]) => found);
}

/** The connection that an email or Slack channel sends through. `apply` sees to it that there is one. */
export async function connectionOf(db: Transaction, channel: Channel): Promise<Connection> {
  const sort = channel.email ? 'smtp' : 'slack';
  const named = (channel.email ?? channel.slack)?.connection;
  const all = await readConnections(db, channel.project);
  const found = all.find((one) => one[sort] && (!named || one.name === named));
  if (found) return found;
  const message = `The channel "${channel.name}" has no ${sort} connection. Apply a \`kind: connection\` document.`;
  throw new CountersignError('refused', message);
}
