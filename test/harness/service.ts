import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { homeAt } from '@countersign/activities/service/home';
import type { ChildName } from '@countersign/cli/service/child';
import { clusterUrl } from '@countersign/cli/service/postgres/cluster';
import { readHomeCluster } from '@countersign/cli/service/postgres/home-cluster';
import { endProcess, isAlive, sendSignal } from '@countersign/cli/service/processes';
import { readState, urlAt } from '@countersign/cli/service/state';
import { localStatus } from '@countersign/cli/service/status';
import { execa } from 'execa';
import { freshDatabase } from './database';
import { until } from './until';

export const cliPath = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

// A test's service ends before optimized code has paid for its compiling. A benchmark's does not.
export const nodeFlags = process.env.VITEST ? ['--no-opt'] : [];

type Environment = Record<string, string | undefined>;

export interface CliOptions {
  cwd?: string;
  env?: Environment;
  input?: string;
}

export interface ServiceOptions {
  /** For the service and for every command. */
  env?: Environment;
  /** More arguments for `up`, such as `--example`. */
  args?: string[];
  /** For Node, in the service's processes and in every command. */
  nodeFlags?: string[];
  /** `up` starts PostgreSQL and Temporal itself, and does not use the run's. That takes twice as long. */
  ownServers?: boolean;
  /** The data folder, in place of a temporary one. */
  home?: string;
}

export type TestService = Awaited<ReturnType<typeof prepareService>>;

/** The real `up` from `dist/`, in a home of its own, ready for use. Call `stop` when done. */
export async function startService(options: ServiceOptions = {}): Promise<TestService> {
  // A recording takes every workflow on the server.
  const alone = options.ownServers || process.env.COUNTERSIGN_RECORD_HISTORIES;
  const service = await (alone ? prepareService(options) : onSharedServers(options));
  try {
    await service.start();
  } catch (error) {
    await service.stop();
    throw error;
  }
  return service;
}

async function onSharedServers(options: ServiceOptions): Promise<TestService> {
  // A database is not dropped, since a copy is small and the whole server goes with the run.
  const { url } = await freshDatabase();
  const servers = { DATABASE_URL: url, TEMPORAL_ADDRESS: process.env.COUNTERSIGN_TEST_TEMPORAL };
  return prepareService({ ...options, env: { ...servers, ...options.env } });
}

/** The same with its own servers, not yet started. `stop` also ends a service that one of its commands started. */
export async function prepareService(options: ServiceOptions = {}) {
  const home = homeAt(options.home ?? (await mkdtemp(join(tmpdir(), 'countersign-home-'))));
  const env: Environment = {
    ...process.env,
    FORCE_COLOR: undefined,
    COUNTERSIGN_HOME: home.root,
    ...options.env,
  };
  let output = '';

  function state() {
    const current = readState(home);
    if (!current) throw new Error('The service has never been started.');
    return current;
  }
  const child = (name: ChildName) => state().processes.find((other) => other.name === name);

  function spawn(args: string[], { cwd = tmpdir(), input = '', env: more }: CliOptions = {}) {
    const settings = { cwd, input, env: { ...env, ...more }, extendEnv: false };
    const flags = [...nodeFlags, ...(options.nodeFlags ?? [])];
    return execa(process.execPath, [...flags, cliPath, ...args], {
      ...settings,
      reject: false,
    });
  }

  async function cli(args: string[], cliOptions?: CliOptions) {
    const { exitCode, stdout, stderr } = await spawn(args, cliOptions);
    return { exitCode, stdout, stderr };
  }

  return {
    /** The data folder's path. */
    home: home.root,
    /** The whole environment of a command that talks to this service. */
    env,
    cli,
    /** Starts a command without waiting for it. */
    spawn,
    /** All that `up` has printed. */
    output: () => output,

    get url() {
      return urlAt(state().port ?? 0);
    },
    /** The two servers get new ports at each `start`, so read these again after one. */
    get databaseUrl() {
      const cluster = readHomeCluster(home);
      return cluster ? clusterUrl(cluster, child('postgres')?.port ?? 0) : `${env.DATABASE_URL}`;
    },
    get temporalAddress() {
      return env.TEMPORAL_ADDRESS ?? `127.0.0.1:${child('temporal')?.port}`;
    },

    /** The `--json` answer of a command that must succeed. */
    async json(args: string[], cliOptions?: CliOptions) {
      const { exitCode, stdout, stderr } = await cli(['--json', ...args], cliOptions);
      if (exitCode === 0) return JSON.parse(stdout);
      throw new Error(`countersign ${args.join(' ')} exited with ${exitCode}:\n${stderr}`);
    },

    /** By name: `supervisor`, and each child. */
    pids(): Record<string, number> {
      const { supervisor, processes } = state();
      const children = processes.map(({ name, pid }) => [name, pid]);
      return { supervisor: supervisor.pid, ...Object.fromEntries(children) };
    },

    /** Runs `up`, and waits until it has said that it is ready. */
    async start(): Promise<void> {
      const up = spawn(['up', '--port', '0', ...(options.args ?? [])]);
      const from = output.length;
      for (const stream of [up.stdout, up.stderr]) {
        stream.on('data', (chunk) => {
          output += chunk;
        });
      }
      let hasEnded = false;
      void up.then(() => {
        hasEnded = true;
      });
      const isReady = () => output.includes('Countersign is ready', from);
      await until('`up` to be ready', () => hasEnded || isReady(), 170_000);
      if (hasEnded) throw new Error(`\`up\` ended:\n${output.slice(from)}`);
    },

    /** Kills one child with SIGKILL, and waits until another has taken its place and is ready. */
    async kill(name: ChildName): Promise<void> {
      const victim = child(name);
      if (!victim) throw new Error(`The service runs no ${name}.`);
      await endProcess(victim, 'SIGKILL', 10_000);
      await until(`${name} to be back`, async () => (await localStatus(home)).ready, 120_000);
    },

    /** Kills the supervisor and all its children with SIGKILL, as a power cut would. */
    async killAll(): Promise<void> {
      const { supervisor, processes } = state();
      const all = [supervisor, ...processes];
      for (const { pid } of all.filter(isAlive)) sendSignal(pid, 'SIGKILL');
      await until('the service to die', () => !all.some(isAlive));
    },

    /** Runs `down`, and removes the home and its database. */
    async stop(): Promise<void> {
      const { exitCode, stderr } = await cli(['down']);
      if (exitCode !== 0) throw new Error(`\`down\` failed:\n${stderr}`);
      for (const folder of [readHomeCluster(home)?.folder, home.root]) {
        if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
      }
    },
  };
}
