import { join } from 'node:path';
import type { Home } from '@countersign/activities/service/home';
import { execa } from 'execa';
import type { ChildSpec } from './child';
import { consoleFile, distFile } from './dist';
import { isHealthy } from './health';
import { connectionProblem, loopback } from './ports';
import { urlAt } from './state';

function envWhere(isWanted: (name: string) => boolean): ChildSpec['env'] {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => isWanted(name)));
}

export function temporalChild(home: Home, program: string, port: number): ChildSpec {
  // Its own HOME keeps the user's Temporal profiles from redirecting it.
  const env = { HOME: home.root };
  const health = ['operator', 'cluster', 'health', '--address', `${loopback}:${port}`];
  return {
    name: 'temporal',
    program,
    arguments: [
      ...['server', 'start-dev', '--headless', '--ip', loopback, '--port', String(port)],
      ...['--db-filename', join(home.root, 'temporal.db')],
      ...['--sqlite-pragma', 'journal_mode=WAL', '--sqlite-pragma', 'synchronous=FULL'],
      // Without this, every activity waits about 100 ms to be handed out.
      ...['--dynamic-config-value', 'history.transferProcessorMaxPollRPS=1000'],
    ],
    env,
    cwd: home.root,
    port,
    async isReady() {
      if (await connectionProblem(loopback, port)) return false;
      const options = { env, extendEnv: false, timeout: 10_000, reject: false };
      return !(await execa(program, health, options)).failed;
    },
  };
}

export interface Connections {
  databaseUrl: string;
  temporalAddress: string;
  publicUrl: string;
}

/** It gets the caller's environment, where the secrets that definitions refer to are. */
export function workerChild(home: Home, to: Connections, bubblewrap: string | null): ChildSpec {
  // A namespace or an API key is meant for an outside server, and ours would refuse it.
  const isOutside = Boolean(process.env.TEMPORAL_ADDRESS);
  return {
    name: 'worker',
    program: process.execPath,
    arguments: [...process.execArgv, distFile('worker.js')],
    env: {
      ...envWhere((name) => isOutside || !name.startsWith('TEMPORAL_')),
      DATABASE_URL: to.databaseUrl,
      TEMPORAL_ADDRESS: to.temporalAddress,
      COUNTERSIGN_HOME: home.root,
      COUNTERSIGN_PUBLIC_URL: to.publicUrl,
      ...(bubblewrap && { COUNTERSIGN_BWRAP: bubblewrap }),
    },
    cwd: home.root,
    isReady: 'message',
  };
}

/**
 * It faces browsers, so it gets none of the caller's secrets but the database's, the trace
 * collector's and single sign-on's. Variables with OIDC in their name go along, for settings that are applied later.
 */
export function consoleChild(
  home: Home,
  to: Connections,
  port: number,
  oidcVariable: string | null,
): ChildSpec {
  return {
    name: 'console',
    program: process.execPath,
    arguments: [...process.execArgv, consoleFile()],
    env: {
      ...envWhere((name) => /^(PG[A-Z]+|NODE_EXTRA_CA_CERTS|TZ|OTEL_\w+)$/.test(name)),
      ...envWhere((name) => name === oidcVariable || name.includes('OIDC')),
      DATABASE_URL: to.databaseUrl,
      PORT: String(port),
      HOSTNAME: loopback,
      COUNTERSIGN_PUBLIC_URL: to.publicUrl,
      NEXT_TELEMETRY_DISABLED: '1',
    },
    cwd: home.root,
    port,
    isReady: () => isHealthy(urlAt(port)),
  };
}
