import { constants, existsSync } from 'node:fs';
import { access, stat, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { createSandboxes } from '@countersign/activities/sandbox/create-sandboxes';
import type { Home } from '@countersign/activities/service/home';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { execa } from 'execa';
import { checkOutsideDatabase, checkOutsideTemporal, databasePlace } from './outside-servers';
import { readHomeCluster } from './postgres/home-cluster';
import { findBubblewrap } from './programs/bubblewrap';
import { findPostgres } from './programs/postgres';
import { findTemporal } from './programs/temporal';
import { describeStatus, serviceStatus } from './status';

export interface Finding {
  name: string;
  /** A `note` is no fault: `up` will see to it. */
  result: 'ok' | 'note' | 'failed';
  /** Unless all is well, it says what to do. */
  detail: string;
}

type Verdict = Omit<Finding, 'name'>;

const ok = (detail: string): Verdict => ({ result: 'ok', detail });
const note = (detail: string): Verdict => ({ result: 'note', detail });
const failed = (detail: string): Verdict => ({ result: 'failed', detail });

const leastFreeBytes = 1e9;
const probe = execa({ stdin: 'ignore', timeout: 30_000, reject: false });

const checks: Record<string, (home: Home) => Promise<Verdict>> = {
  node: checkNode,
  git: checkGit,
  postgres: checkPostgres,
  temporal: checkTemporal,
  sandbox: checkSandbox,
  'data folder': checkDataFolder,
  service: checkService,
};

/** Looks at everything that the service needs. It fetches nothing and mends nothing. */
export function diagnose(home: Home): Promise<Finding[]> {
  return Promise.all(
    Object.entries(checks).map(async ([name, check]) => ({
      name,
      ...(await check(home).catch((error: unknown) => failed(messageOf(error)))),
    })),
  );
}

function isAtLeast(version: string, least: string): boolean {
  return version.localeCompare(least, 'en', { numeric: true }) >= 0;
}

async function checkNode(): Promise<Verdict> {
  const { node } = process.versions;
  return isAtLeast(node, '20.19')
    ? ok(node)
    : failed(`${node} is too old. Install 20.19 or later.`);
}

async function checkGit(): Promise<Verdict> {
  const version = /\d+(\.\d+)+/.exec((await probe`git --version`).stdout ?? '')?.[0];
  return version ? ok(version) : failed('It is not on the PATH. Install it: apt install git');
}

async function checkPostgres(home: Home): Promise<Verdict> {
  const outside = process.env.DATABASE_URL;
  if (outside) {
    await checkOutsideDatabase(outside);
    return ok(`${databasePlace(outside)}, from DATABASE_URL`);
  }
  const cluster = readHomeCluster(home);
  const programs = await findPostgres(cluster?.major ?? undefined);
  if (programs) {
    const data = cluster?.major ? `, with its data in ${cluster.folder}` : '';
    return ok(`${programs.major} in ${programs.folder}${data}`);
  }
  return cluster?.major
    ? failed(`The data needs PostgreSQL ${cluster.major}, which is missing. Install that version.`)
    : note('It is not here yet. `countersign up` fetches it, or: apt install postgresql');
}

async function checkTemporal(): Promise<Verdict> {
  const outside = process.env.TEMPORAL_ADDRESS;
  if (outside) {
    await checkOutsideTemporal(outside);
    return ok(`${outside}, from TEMPORAL_ADDRESS`);
  }
  const program = findTemporal();
  if (!program) return note('It is not here yet. `countersign up` fetches it.');
  return (await probe`${program} server start-dev --help`).failed
    ? failed(`${program} does not run Temporal's server. Replace it, or set TEMPORAL_ADDRESS.`)
    : ok(program);
}

async function checkSandbox(home: Home): Promise<Verdict> {
  const env = { ...process.env, COUNTERSIGN_BWRAP: findBubblewrap() ?? undefined };
  const sandbox = await createSandboxes({ home, env }).available();
  return sandbox.kind === 'none' ? failed(sandbox.problem) : ok(`${sandbox.kind} starts`);
}

async function checkDataFolder({ root }: Home): Promise<Verdict> {
  let nearest = root;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const folder = await stat(nearest);
  const isWritable = await access(nearest, constants.W_OK).then(
    () => true,
    () => false,
  );
  if (!folder.isDirectory() || !isWritable) {
    return failed(`${nearest} is not a folder that you can write to. Set COUNTERSIGN_HOME to one.`);
  }
  const { bavail, bsize } = await statfs(nearest);
  const free = `${((bavail * bsize) / 1e9).toFixed(1)} GB free`;
  if (bavail * bsize < leastFreeBytes) return failed(`${root} has only ${free}. Make room.`);
  if (nearest !== root) return note(`${root} does not exist yet. \`countersign up\` makes it.`);
  return (folder.mode & 0o077) === 0
    ? ok(`${root}, ${free}`)
    : note(`Other users can enter ${root}. Close it: chmod 700 ${root}`);
}

async function checkService(home: Home): Promise<Verdict> {
  const status = await serviceStatus(home);
  const detail = describeStatus(status, home);
  if (status.ready) return ok(detail);
  return status.state === 'degraded' || status.state === 'unreachable'
    ? failed(detail)
    : note(detail);
}
