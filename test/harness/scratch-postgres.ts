import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawnChild } from '@countersign/cli/service/child';
import { openLogFile } from '@countersign/cli/service/log-file';
import { freePort } from '@countersign/cli/service/ports';
import {
  clusterUrl,
  createCluster,
  newClusterIdentity,
  postgresChild,
} from '@countersign/cli/service/postgres/cluster';
import { sendSignal } from '@countersign/cli/service/processes';
import { postgresUser, providePostgres } from '@countersign/cli/service/programs/postgres';
import { showProgress } from '@countersign/cli/service/progress';

export interface ScratchPostgres {
  url: string;
  stop(): Promise<void>;
}

/** A real server with an empty database, started by the product's code, that keeps nothing. */
export async function startScratchPostgres(): Promise<ScratchPostgres> {
  const programs = await providePostgres(showProgress);
  // Root's TMPDIR may be closed to PostgreSQL's user.
  const folder = await mkdtemp(join(postgresUser ? '/tmp' : tmpdir(), 'countersign-postgres-'));
  const cluster = { ...newClusterIdentity(), folder };
  await createCluster(programs, cluster, { durable: false });

  const port = await freePort();
  const settings = { fsync: 'off', full_page_writes: 'off', max_connections: '200' };
  const server = spawnChild(
    postgresChild(programs, cluster, port, settings),
    openLogFile(join(folder, 'postgres.log')),
  );
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  const abandon = (): void => {
    if (server.identity) sendSignal(server.identity.pid, 'SIGQUIT');
    remove();
  };
  process.once('exit', abandon);
  await server.untilReady();

  return {
    url: clusterUrl(cluster, port),
    async stop() {
      await server.stop();
      process.off('exit', abandon);
      remove();
    },
  };
}
