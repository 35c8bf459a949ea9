import { existsSync, realpathSync } from 'node:fs';
import { chmod, mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type Home, homeAt } from '@countersign/activities/service/home';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';
import { type PostgresPrograms, postgresUser, providePostgres } from '../programs/postgres';
import type { Progress } from '../progress';
import { readRecord, writeRecord } from '../record-file';
import { type Cluster, createCluster, hasData, newClusterIdentity } from './cluster';

const ClusterRecord = z.object({
  version: z.literal(1),
  name: z.string(),
  password: z.string(),
  /** Of the PostgreSQL that wrote the data. Set once there is data. */
  major: z.int().nullable(),
  /** Only where the data cannot lie in the home, and then with the home that it belongs to. */
  outside: z.object({ folder: z.string(), home: z.string() }).nullable(),
});
type ClusterRecord = z.infer<typeof ClusterRecord>;

export type HomeCluster = Cluster & Pick<ClusterRecord, 'major'>;

/** A home is closed to other users, and so to the one that root runs PostgreSQL as. */
const rootDataFolder = '/var/lib/countersign';

const recordPath = (home: Home): string => join(home.root, 'postgres.json');
const readClusterRecord = (home: Home): ClusterRecord | null =>
  readRecord(recordPath(home), ClusterRecord);

function clusterOf(home: Home, { name, password, major, outside }: ClusterRecord): HomeCluster {
  return { name, password, major, folder: outside?.folder ?? join(home.root, 'postgres') };
}

/** This home's PostgreSQL data, or `null` if it has none. */
export function readHomeCluster(home: Home): HomeCluster | null {
  const record = readClusterRecord(home);
  return record && !originalOf(home, record) ? clusterOf(home, record) : null;
}

/** Finds or makes this home's data, and the programs that can read it. */
export async function openHomeCluster(
  home: Home,
  progress: Progress,
): Promise<{ cluster: Cluster; programs: PostgresPrograms }> {
  const record = readClusterRecord(home) ?? (await newRecord(home));
  const cluster = clusterOf(home, record);
  await refuseUnusable(home, record, cluster);
  const programs = await providePostgres(progress, record.major ?? undefined);

  const outside = record.outside && { ...record.outside, home: home.root };
  if (!hasData(cluster)) {
    progress(`Creating a PostgreSQL ${programs.major} database in ${cluster.folder}`);
    // First, or a crash could leave data whose password nobody has.
    writeRecord(recordPath(home), { ...record, outside });
    await createCluster(programs, cluster, { durable: true }).catch((error: unknown) => {
      throw new CountersignError(
        'unavailable',
        `PostgreSQL could not create its data in ${cluster.folder}. Mend what it reports, or set ` +
          `DATABASE_URL to a running server.\n${messageOf(error)}`,
      );
    });
  }
  writeRecord(recordPath(home), { ...record, outside, major: programs.major });
  return { cluster, programs };
}

/** The folder's name is random, so a home that is deleted and made again starts empty. */
async function newRecord(home: Home): Promise<ClusterRecord> {
  const identity = { version: 1, ...newClusterIdentity(), major: null } as const;
  if (!postgresUser) return { ...identity, outside: null };
  try {
    await mkdir(rootDataFolder, { recursive: true });
    await chmod(rootDataFolder, 0o711);
  } catch (error) {
    throw new CountersignError(
      'unavailable',
      `As root, PostgreSQL's data goes in ${rootDataFolder}: ${messageOf(error)}. Make that ` +
        'folder writable, run as another user, or set DATABASE_URL.',
    );
  }
  return { ...identity, outside: { folder: join(rootDataFolder, identity.name), home: home.root } };
}

/** The home that this one is a copy of, if the two would share one folder of data. */
function originalOf(home: Home, { name, outside }: ClusterRecord): string | null {
  if (!outside || !existsSync(outside.home)) return null;
  const isElsewhere = realpathSync(outside.home) !== realpathSync(home.root);
  return isElsewhere && readClusterRecord(homeAt(outside.home))?.name === name
    ? outside.home
    : null;
}

async function refuseUnusable(home: Home, record: ClusterRecord, cluster: Cluster): Promise<void> {
  const refuse = (message: string): never => {
    throw new CountersignError('refused', message);
  };
  const original = originalOf(home, record);
  if (original) {
    refuse(
      `${home.root} is a copy of ${original}, whose database lies in ${cluster.folder}. Use that ` +
        `home, or delete ${recordPath(home)} to give this one an empty database.`,
    );
  }
  if (!hasData(cluster)) {
    if (record.major === null) return;
    refuse(
      `The database of ${home.root} is missing from ${cluster.folder}. Put it back, or delete ` +
        `${recordPath(home)} to start with an empty one.`,
    );
  }
  const { uid } = await stat(cluster.folder);
  if (uid !== (postgresUser?.uid ?? process.getuid?.())) {
    refuse(
      `The database in ${cluster.folder} belongs to user ${uid}. Run as the user who made it.`,
    );
  }
}
