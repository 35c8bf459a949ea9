import type { Home } from '@countersign/activities/service/home';
import { prepareInstallation } from '@countersign/activities/service/installation';
import { openDatabase } from '@countersign/prisma/client';
import { createMigrator } from '@countersign/prisma/migrator';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { distFile } from './dist';

/** Brings a database up to date for this program. `fresh` if no Goal was ever submitted to it. */
export async function prepareDatabase(home: Home, url: string): Promise<{ fresh: boolean }> {
  const migrator = createMigrator({
    folder: distFile('prisma'),
    engineArguments: [distFile('prisma/engine.js')],
  });
  await migrator.migrate(url).catch((error: unknown) => {
    throw new CountersignError('refused', `Cannot migrate the database. ${messageOf(error)}`);
  });
  const db = openDatabase(url);
  try {
    return await prepareInstallation(db, home);
  } finally {
    await db.$disconnect();
  }
}
