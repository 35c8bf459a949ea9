import type { Home } from '@countersign/activities/service/home';
import { prepareInstallation } from '@countersign/activities/service/installation';
import { readSettings } from '@countersign/activities/settings/read-settings';
import { openDatabase } from '@countersign/prisma/client';
import { createMigrator } from '@countersign/prisma/migrator';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { distFile } from './dist';

interface Prepared {
  /** No Goal was ever submitted to it. */
  fresh: boolean;
  /** The variable that holds the client secret for single sign-on, if the settings name one. */
  oidcVariable: string | null;
}

export async function migrateDatabase(url: string): Promise<void> {
  const migrator = createMigrator({
    folder: distFile('prisma'),
    engineArguments: [distFile('prisma/engine.js')],
  });
  await migrator.migrate(url).catch((error: unknown) => {
    throw new CountersignError('refused', `Cannot migrate the database. ${messageOf(error)}`);
  });
}

/** Brings a database and a data folder up to date for this program. */
export async function prepareDatabase(home: Home, url: string): Promise<Prepared> {
  await migrateDatabase(url);
  const db = openDatabase(url);
  try {
    const { fresh } = await prepareInstallation(db, home);
    const secret = (await readSettings(db)).oidc?.clientSecret;
    return { fresh, oidcVariable: secret && 'env' in secret ? secret.env : null };
  } finally {
    await db.$disconnect();
  }
}
