import { randomBytes } from 'node:crypto';
import { type Database, openDatabase } from '@countersign/prisma/client';
import { runSql, withDatabaseName } from '@countersign/prisma/sql';

export interface TestDatabase {
  db: Database;
  url: string;
  drop(): Promise<void>;
}

/** A migrated database of the caller's own, with no rows, on the run's PostgreSQL. */
export function freshDatabase(): Promise<TestDatabase> {
  return copyOf(new URL(templateUrl()).pathname.slice(1));
}

/** The same, with no tables. */
export function emptyDatabase(): Promise<TestDatabase> {
  return copyOf('template0');
}

function templateUrl(): string {
  const url = process.env.COUNTERSIGN_TEST_TEMPLATE_URL;
  if (!url) throw new Error("Run vitest from the repository's root, so that it starts PostgreSQL.");
  return url;
}

async function copyOf(template: string): Promise<TestDatabase> {
  const name = `test_${randomBytes(8).toString('hex')}`;
  const serverUrl = withDatabaseName(templateUrl(), 'postgres');
  await runSql(serverUrl, `CREATE DATABASE ${name} TEMPLATE ${template}`);
  const url = withDatabaseName(serverUrl, name);
  const db = openDatabase(url);
  return {
    db,
    url,
    async drop() {
      await db.$disconnect();
      await runSql(serverUrl, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
    },
  };
}
