import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Home } from '@countersign/activities/service/home';
import { withConnection } from '@countersign/prisma/sql';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { version } from '../../../package.json';
import { requireInstallation, withHomeDatabase } from '../service/home-database';
import { isAlive } from '../service/processes';
import { writeRecord } from '../service/record-file';
import { readState } from '../service/state';
import { clientFor, dump } from './dump';
import { holdStill } from './hold-still';
import { checksumOf, DUMP, homeFiles, MANIFEST, type Manifest, temporalFiles } from './manifest';

const facts = `SELECT pg_export_snapshot() AS snapshot, id AS installation,
  (SELECT count(*)::int FROM "Goal" WHERE status <> 'closed') AS "openGoals" FROM "Installation"`;

type Taken = Pick<Manifest, 'takenAt' | 'installation' | 'openGoals'>;
type Facts = Omit<Taken, 'takenAt'> & { snapshot: string };

/** The manifest is written last, so a backup that was cut short is never taken for a whole one. */
export async function takeBackup(home: Home, folder: string): Promise<Manifest> {
  requireInstallation(home);
  await makeEmptyFolder(folder);
  try {
    const taken = await withHomeDatabase(home, (url) => copyAll(home, url, folder));
    const files: Manifest['files'] = {};
    for (const name of [DUMP, ...homeFiles, ...temporalFiles] as const) {
      if (existsSync(join(folder, name))) files[name] = await checksumOf(join(folder, name));
    }
    const manifest: Manifest = { version: 1, countersign: version, ...taken, files };
    writeRecord(join(folder, MANIFEST), manifest);
    return manifest;
  } catch (error) {
    for (const name of await readdir(folder)) await rm(join(folder, name));
    throw error;
  }
}

/**
 * Temporal's file and the database's snapshot must be of one moment. With Temporal held still no
 * workflow moves on, and an activity that ends meanwhile is simply run again after a restore.
 */
async function copyAll(home: Home, url: string, folder: string): Promise<Taken> {
  const pgDump = await clientFor('pg_dump', url);
  const copy = async (names: readonly string[]): Promise<void> => {
    for (const name of names.filter((each) => existsSync(join(home.root, each)))) {
      await copyFile(join(home.root, name), join(folder, name), constants.COPYFILE_FICLONE);
    }
  };
  const temporal = readState(home)?.processes.find(({ name }) => name === 'temporal');
  return withConnection(url, async (query) => {
    async function atOneMoment(): Promise<Facts[]> {
      if (temporal || !process.env.TEMPORAL_ADDRESS) await copy(temporalFiles);
      await query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
      return query<Facts>(facts);
    }
    const isLive = temporal && isAlive(temporal);
    const [found] = await (isLive ? holdStill(temporal.pid, atOneMoment) : atOneMoment());
    if (!found) throw new CountersignError('refused', 'The database is empty. Check DATABASE_URL.');
    const { snapshot, ...row } = found;
    const takenAt = new Date().toISOString();
    await copy(homeFiles);
    await dump(pgDump, snapshot, join(folder, DUMP));
    return { takenAt, ...row };
  });
}

async function makeEmptyFolder(folder: string): Promise<void> {
  const names = await mkdir(folder, { recursive: true, mode: 0o700 })
    .then(() => readdir(folder))
    .catch(() => null);
  if (names?.length === 0) return;
  throw new CountersignError(
    'invalid',
    `${folder} ${names ? 'is not empty' : 'cannot be made a folder'}. Name a new one for the backup.`,
  );
}
