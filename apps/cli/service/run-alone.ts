// The worker or the console becomes this very process, so that a service manager's signals reach it.
import { pathToFileURL } from 'node:url';
import { findHome } from '@countersign/activities/service/home';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { migrateDatabase, prepareDatabase } from './database';
import { consoleFile, distFile } from './dist';
import { checkOutsideDatabase, checkOutsideTemporal } from './outside-servers';
import { freePort } from './ports';
import { provideBubblewrap } from './programs/bubblewrap';
import { showProgress } from './progress';
import { urlAt } from './state';

export interface ConsoleOptions {
  host: string;
  port: number;
  monitorPort?: number;
}

export async function runWorker(monitorPort?: number): Promise<void> {
  const url = required('DATABASE_URL');
  await checkOutsideTemporal(required('TEMPORAL_ADDRESS'));
  await checkOutsideDatabase(url);
  await prepareDatabase(findHome(), url);
  const bubblewrap = await provideBubblewrap(showProgress);
  await become(distFile('worker.js'), {
    COUNTERSIGN_BWRAP: bubblewrap,
    COUNTERSIGN_MONITOR_PORT: monitorPort,
  });
}

export async function runConsole({ host, port, monitorPort }: ConsoleOptions): Promise<void> {
  const url = required('DATABASE_URL');
  await checkOutsideDatabase(url);
  await migrateDatabase(url);
  const chosen = port || (await freePort());
  await become(consoleFile(), {
    HOSTNAME: host,
    PORT: chosen,
    COUNTERSIGN_PUBLIC_URL: process.env.COUNTERSIGN_PUBLIC_URL || urlAt(chosen),
    COUNTERSIGN_MONITOR_PORT: monitorPort,
    NEXT_TELEMETRY_DISABLED: 1,
  });
}

function required(name: string): string {
  const value = process.env[name];
  if (value) return value;
  throw new CountersignError(
    'invalid',
    `Set ${name}: this command starts no server. To run everything here, use \`countersign up\`.`,
  );
}

async function become(
  file: string,
  variables: Record<string, string | number | null | undefined>,
): Promise<void> {
  for (const [name, value] of Object.entries(variables)) {
    if (value) process.env[name] = String(value);
  }
  await import(pathToFileURL(file).href);
}
