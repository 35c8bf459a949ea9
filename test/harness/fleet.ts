import { chmod, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { homeAt } from '@countersign/activities/service/home';
import { type Child, type ChildSpec, spawnChild } from '@countersign/cli/service/child';
import { temporalChild } from '@countersign/cli/service/children';
import { openLogFile } from '@countersign/cli/service/log-file';
import { freePort } from '@countersign/cli/service/ports';
import {
  clusterUrl,
  createCluster,
  newClusterIdentity,
  postgresChild,
} from '@countersign/cli/service/postgres/cluster';
import { isAlive, sendSignal } from '@countersign/cli/service/processes';
import { postgresUser, providePostgres } from '@countersign/cli/service/programs/postgres';
import { provideTemporal } from '@countersign/cli/service/programs/temporal';
import { showProgress } from '@countersign/cli/service/progress';
import { urlAt } from '@countersign/cli/service/state';
import { cliPath, nodeFlags } from './service';

export type Fleet = ReturnType<typeof createFleet>;

/** Processes as production runs them, each by itself. One that dies is started again. */
export function createFleet(folder: string) {
  const members = new Map<string, { child?: Child; ready: boolean; kept: boolean }>();

  async function keep(label: string, spec: ChildSpec, member) {
    const log = openLogFile(join(folder, `${label}.log`));
    for (;;) {
      await spec.prepare?.();
      if (!member.kept) return;
      member.child = spawnChild(spec, log);
      member.ready = await member.child.untilReady().then(
        () => true,
        (error) => Boolean(member.onFailure?.(error)),
      );
      if (member.ready) member.onReady();
      await member.child.ended;
      member.ready = false;
      await sleep(250);
    }
  }

  async function retire(label: string): Promise<string | undefined> {
    const member = members.get(label);
    member.kept = false;
    fleet.signal(label, 'SIGCONT');
    await member.child?.stop();
    return member.child?.ended;
  }

  const fleet = {
    /** Resolves once it is ready for the first time, and rejects if it ends before that. */
    start: (label: string, spec: ChildSpec) =>
      new Promise<void>((onReady, onFailure) => {
        const member = { ready: false, kept: true, onReady, onFailure };
        members.set(label, member);
        keep(label, spec, member).catch(onFailure);
      }),
    isReady: (label: string) => members.get(label).ready,
    signal(label: string, signal: NodeJS.Signals) {
      const member = members.get(label);
      if (signal === 'SIGKILL') member.ready = false;
      const identity = member.child?.identity;
      if (identity && isAlive(identity)) sendSignal(identity.pid, signal);
    },
    /** Asks it to stop for good, and answers how it ended. */
    retire,
    async stop() {
      for (const label of [...members.keys()].reverse()) await retire(label);
    },
  };
  // They are in groups of their own, which Ctrl-C does not reach.
  process.once('exit', () => {
    for (const label of members.keys())
      fleet.signal(label, label === 'postgres' ? 'SIGQUIT' : 'SIGKILL');
  });
  return fleet;
}

/** A folder that PostgreSQL's user can enter. */
export async function fleetFolder() {
  const path = await mkdtemp(join(postgresUser ? '/tmp' : tmpdir(), 'countersign-fleet-'));
  await chmod(path, 0o711);
  return { path, remove: () => rm(path, { recursive: true, force: true, maxRetries: 5 }) };
}

/** PostgreSQL and Temporal, with every write flushed to disk. Answers the variables that name them. */
export async function startServers(fleet: Fleet, folder: string) {
  const programs = await providePostgres(showProgress);
  const cluster = { ...newClusterIdentity(), folder: join(folder, 'postgres') };
  await createCluster(programs, cluster, { durable: true });
  const temporal = homeAt(join(folder, 'temporal'));
  await mkdir(temporal.root);
  const [postgresPort, temporalPort] = [await freePort(), await freePort()];
  const program = await provideTemporal(showProgress);
  await Promise.all([
    fleet.start('postgres', postgresChild(programs, cluster, postgresPort)),
    fleet.start('temporal', temporalChild(temporal, program, temporalPort)),
  ]);
  return {
    DATABASE_URL: clusterUrl(cluster, postgresPort),
    TEMPORAL_ADDRESS: `127.0.0.1:${temporalPort}`,
  };
}

/** `countersign worker` or `countersign console`, which is ready when its own probe says so. */
export async function commandSpec(args: ['worker' | 'console', ...string[]], env, cli = cliPath) {
  const monitorPort = await freePort();
  const monitorUrl = urlAt(monitorPort);
  return {
    name: args[0],
    program: process.execPath,
    arguments: [...nodeFlags, cli, ...args, '--monitor-port', String(monitorPort)],
    env: { ...process.env, ...env },
    cwd: tmpdir(),
    monitorUrl,
    isReady: () =>
      fetch(`${monitorUrl}/ready`).then(
        ({ ok }) => ok,
        () => false,
      ),
  };
}
