import { existsSync } from 'node:fs';
import { chmod, copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Home } from '@countersign/activities/service/home';
import { noteRestore } from '@countersign/activities/service/note-restore';
import { openDatabase } from '@countersign/prisma/client';
import { runSql } from '@countersign/prisma/sql';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { migrateDatabase } from '../service/database';
import { withHomeDatabase } from '../service/home-database';
import { clientFor, load } from './dump';
import { checkBackup, DUMP, homeFiles, type Manifest, temporalFiles } from './manifest';

/**
 * Fills a new data folder and an empty database. The signing key goes in last: no service starts on
 * a database without its key, so none starts on a restore that was cut short.
 */
export async function restoreBackup(home: Home, folder: string): Promise<Manifest> {
  const manifest = await checkBackup(folder);
  if (existsSync(home.signingKey)) {
    throw new CountersignError(
      'conflict',
      `${home.root} is in use, and a restore overwrites nothing. Set COUNTERSIGN_HOME to a new folder.`,
    );
  }
  await withHomeDatabase(home, async (url) => {
    await requireEmpty(url);
    await load(await clientFor('psql', url), join(folder, DUMP));
    await migrateDatabase(url);
    const db = openDatabase(url);
    await noteRestore(db, manifest.takenAt).finally(() => db.$disconnect());
    for (const name of [...temporalFiles, ...homeFiles].filter((each) => manifest.files[each])) {
      await copyFile(join(folder, name), join(home.root, name));
      await chmod(join(home.root, name), 0o600);
    }
  });
  return manifest;
}

async function requireEmpty(url: string): Promise<void> {
  const tables = await runSql(url, 'SELECT FROM pg_tables WHERE schemaname = current_schema()');
  if (tables.length === 0) return;
  throw new CountersignError(
    'conflict',
    'The database has tables, and a restore overwrites nothing. Set COUNTERSIGN_HOME to a new ' +
      'folder, and DATABASE_URL, if you use it, to an empty database.',
  );
}
