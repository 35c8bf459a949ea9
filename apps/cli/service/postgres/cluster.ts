import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chown, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runSql } from '@countersign/prisma/sql';
import { execa } from 'execa';
import type { ChildSpec } from '../child';
import { loopback } from '../ports';
import { endProcess, findProcesses } from '../processes';
import { type PostgresPrograms, postgresUser } from '../programs/postgres';

/** One PostgreSQL server's data. */
export interface Cluster {
  /** Shown in the title of each of its processes. */
  name: string;
  /** Holds `data/`. PostgreSQL's user must be able to reach it. */
  folder: string;
  password: string;
}

const role = 'countersign';
const database = 'countersign';
const env = { LC_ALL: 'C', PATH: '/usr/bin:/bin' };

export function newClusterIdentity(): Pick<Cluster, 'name' | 'password'> {
  return {
    name: `countersign-${randomBytes(6).toString('hex')}`,
    password: randomBytes(24).toString('hex'),
  };
}

export function clusterUrl({ password }: Pick<Cluster, 'password'>, port: number): string {
  return `postgresql://${role}:${password}@${loopback}:${port}/${database}`;
}

export function hasData({ folder }: Pick<Cluster, 'folder'>): boolean {
  return existsSync(join(folder, 'data'));
}

/** Makes the data beside its place and moves it in, so that a crash leaves none or all of it. */
export async function createCluster(
  programs: PostgresPrograms,
  { folder, password }: Cluster,
  { durable }: { durable: boolean },
): Promise<void> {
  const draft = join(folder, `draft-${process.pid}`);
  const passwordFile = join(folder, 'password');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const name of await readdir(folder)) {
    if (name.startsWith('draft-')) await rm(join(folder, name), { recursive: true, maxRetries: 5 });
  }
  await writeFile(passwordFile, password, { mode: 0o600 });
  if (postgresUser) {
    for (const path of [folder, passwordFile])
      await chown(path, postgresUser.uid, postgresUser.gid);
  }
  const run = execa({ ...postgresUser, cwd: folder, env, extendEnv: false, timeout: 180_000 });
  try {
    await run(join(programs.folder, 'initdb'), [
      `--pgdata=${draft}`,
      `--username=${role}`,
      `--pwfile=${passwordFile}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
      ...(durable ? [] : ['--no-sync']),
    ]);
    await run(
      join(programs.folder, 'postgres'),
      ['--single', '-D', draft, '-c', 'exit_on_error=on', '-c', `fsync=${durable}`, 'postgres'],
      { input: `CREATE DATABASE ${database}\n` },
    );
    await rename(draft, join(folder, 'data'));
  } finally {
    for (const path of [passwordFile, draft]) await rm(path, { recursive: true, force: true });
  }
}

/**
 * Backends outlive a killed server, each in a session of its own, and no new server starts while
 * one holds the shared memory. They are known by the cluster's random name in their titles.
 */
export async function clearAfterCrash({ name, folder }: Cluster): Promise<void> {
  const serverArguments = `/postgres -D ${join(folder, 'data')} -c cluster_name=${name} `;
  const orphans = findProcesses(
    (command) => command.startsWith(`postgres: ${name}: `) || command.includes(serverArguments),
  );
  await Promise.all(orphans.map((orphan) => endProcess(orphan, 'SIGQUIT', 5_000)));
  // PostgreSQL would trust the pid in it, which by now may be another program's.
  await rm(join(folder, 'data', 'postmaster.pid'), { force: true });
}

export function postgresChild(
  programs: PostgresPrograms,
  cluster: Cluster,
  port: number,
  moreSettings: Record<string, string> = {},
): ChildSpec {
  const settings = {
    cluster_name: cluster.name,
    listen_addresses: loopback,
    port,
    unix_socket_directories: '',
    // A failed statement or row could put a Goal's content in the log.
    log_min_error_statement: 'panic',
    log_error_verbosity: 'terse',
    ...moreSettings,
  };
  return {
    name: 'postgres',
    program: join(programs.folder, 'postgres'),
    arguments: [
      '-D',
      join(cluster.folder, 'data'),
      ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
    ],
    env,
    cwd: cluster.folder,
    port,
    user: postgresUser,
    prepare: () => clearAfterCrash(cluster),
    isReady: () =>
      runSql(clusterUrl(cluster, port), 'SELECT 1').then(
        () => true,
        () => false,
      ),
  };
}
