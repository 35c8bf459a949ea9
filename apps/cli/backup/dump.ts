// Plain SQL, which any later PostgreSQL reads.
import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { runSql } from '@countersign/prisma/sql';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { execa, type ResultPromise } from 'execa';
import { findClient } from '../service/programs/postgres';

export type Client = (
  args: string[],
) => ResultPromise<{ reject: false; buffer: { stdout: false } }>;

/** One of PostgreSQL's client programs, new enough for the server and ready to connect to it. */
export async function clientFor(program: 'pg_dump' | 'psql', url: string): Promise<Client> {
  const [server] = await runSql<{ server_version_num: string }>(url, 'SHOW server_version_num');
  const major = Math.floor(Number(server?.server_version_num) / 10_000);
  const path = await findClient(program, major);
  if (!path) {
    throw new CountersignError(
      'unavailable',
      `This needs ${program} of PostgreSQL ${major} or later. Install it (\`apt install postgresql-client\`), and put it on the PATH.`,
    );
  }
  // Any user of the machine can read a program's arguments.
  const address = new URL(url);
  const env = address.password ? { PGPASSWORD: decodeURIComponent(address.password) } : {};
  address.password = '';
  return (args) =>
    execa(path, [`--dbname=${address}`, '--no-password', ...args], {
      env,
      reject: false,
      buffer: { stdout: false },
    });
}

export async function dump(pgDump: Client, snapshot: string, path: string): Promise<void> {
  const dumping = pgDump([`--snapshot=${snapshot}`, '--no-owner', '--no-privileges']);
  const file = createWriteStream(path, { mode: 0o600, flush: true });
  await pipeline(dumping.stdout, createGzip(), file);
  const { failed, stderr } = await dumping;
  if (failed) throw new CountersignError('refused', `pg_dump failed. ${stderr}`);
}

/** All of it, or none of it. */
export async function load(psql: Client, path: string): Promise<void> {
  const loading = psql(['--no-psqlrc', '--quiet', '--set=ON_ERROR_STOP=1', '--file=-']);
  async function* script(sql: AsyncIterable<Buffer>): AsyncGenerator<Buffer | string> {
    yield 'BEGIN;\n';
    yield* sql;
    // Not --single-transaction, which would commit a script that was cut short.
    yield 'COMMIT;\n';
  }
  loading.stdout.resume();
  const fed = pipeline(createReadStream(path), createGunzip(), script, loading.stdin);
  const [{ failed, stderr }, problem] = await Promise.all([loading, fed.catch(String)]);
  if (!failed && !problem) return;
  throw new CountersignError('refused', `Nothing was restored: psql failed. ${stderr || problem}`);
}
