import { existsSync } from 'node:fs';
import type { Home } from '@countersign/activities/service/home';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { claimHome } from './claim';
import { clusterUrl } from './postgres/cluster';
import { readHomeCluster } from './postgres/home-cluster';
import { showProgress } from './progress';
import { startDatabase } from './start-service';
import { readLiveState } from './state';
import { createSupervisor } from './supervisor';

/** The database of a data folder's service. If that is not running, its PostgreSQL runs meanwhile. */
export async function withHomeDatabase<T>(
  home: Home,
  use: (url: string) => Promise<T>,
): Promise<T> {
  const live = readLiveState(home);
  if (live) {
    const port = live.processes.find(({ name }) => name === 'postgres')?.port;
    const cluster = readHomeCluster(home);
    const url = port && cluster ? clusterUrl(cluster, port) : process.env.DATABASE_URL;
    if (url && live.phase === 'running') return use(url);
    throw new CountersignError(
      'unavailable',
      live.phase === 'running'
        ? 'The service runs on an outside database. Set DATABASE_URL as the service has it.'
        : `The service is ${live.phase}. Try again in a moment.`,
    );
  }
  const supervisor = createSupervisor(home, await claimHome(home, 'starting'), showProgress);
  const interrupt = (): void => void supervisor.stop().finally(() => process.exit(1));
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  for (const signal of signals) process.on(signal, interrupt);
  try {
    return await use(await startDatabase({ home, supervisor, progress: showProgress }));
  } finally {
    await supervisor.stop();
    for (const signal of signals) process.off(signal, interrupt);
  }
}

/** A mistyped COUNTERSIGN_HOME must not be given a new, empty database. */
export function requireInstallation(home: Home): void {
  if (existsSync(home.signingKey)) return;
  throw new CountersignError(
    'not_found',
    `Countersign has never run in ${home.root}. Set COUNTERSIGN_HOME to the service's data folder.`,
  );
}
