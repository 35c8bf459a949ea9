import type { Home } from '@countersign/activities/service/home';
import { consoleChild, temporalChild, workerChild } from './children';
import { prepareDatabase } from './database';
import { checkOutsideDatabase, checkOutsideTemporal, databasePlace } from './outside-servers';
import { freePort, loopback } from './ports';
import { clusterUrl, postgresChild } from './postgres/cluster';
import { openHomeCluster } from './postgres/home-cluster';
import { provideBubblewrap } from './programs/bubblewrap';
import { provideTemporal } from './programs/temporal';
import type { Progress } from './progress';
import { urlAt } from './state';
import type { Supervisor } from './supervisor';

export interface Start {
  home: Home;
  /** The console's. */
  port: number;
  supervisor: Supervisor;
  progress: Progress;
}

/** Starts everything, and resolves once it is ready. `fresh` if no Goal was ever submitted. */
export async function startService(start: Start): Promise<{ fresh: boolean }> {
  const { home, port, supervisor, progress } = start;
  const [{ databaseUrl, fresh, oidcVariable }, temporalAddress, bubblewrap] = await Promise.all([
    startDatabase(start).then(async (url) => ({
      databaseUrl: url,
      ...(await prepareDatabase(home, url)),
    })),
    startTemporal(start),
    provideBubblewrap(progress),
  ]);

  progress('Starting the worker and the console');
  const publicUrl = process.env.COUNTERSIGN_PUBLIC_URL || urlAt(port);
  const connections = { databaseUrl, temporalAddress, publicUrl };
  await Promise.all([
    supervisor.start(workerChild(home, connections, bubblewrap)),
    supervisor.start(consoleChild(home, connections, port, oidcVariable)),
  ]);
  return { fresh };
}

export async function startDatabase({
  home,
  supervisor,
  progress,
}: Omit<Start, 'port'>): Promise<string> {
  const outside = process.env.DATABASE_URL;
  if (outside) {
    await checkOutsideDatabase(outside);
    progress(`Using the database at ${databasePlace(outside)}, which DATABASE_URL names`);
    return outside;
  }
  const { cluster, programs } = await openHomeCluster(home, progress);
  progress('Starting PostgreSQL');
  const port = await freePort();
  await supervisor.start(postgresChild(programs, cluster, port));
  return clusterUrl(cluster, port);
}

async function startTemporal({ home, supervisor, progress }: Start): Promise<string> {
  const outside = process.env.TEMPORAL_ADDRESS;
  if (outside) {
    await checkOutsideTemporal(outside);
    progress(`Using Temporal at ${outside}, which TEMPORAL_ADDRESS names`);
    return outside;
  }
  const program = await provideTemporal(progress);
  progress('Starting Temporal');
  const port = await freePort();
  await supervisor.start(temporalChild(home, program, port));
  return `${loopback}:${port}`;
}
