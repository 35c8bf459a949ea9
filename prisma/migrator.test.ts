import { emptyDatabase, freshDatabase } from '@countersign/test/harness/database';
import { expect, onTestFinished, test } from 'vitest';
import { readSchema } from './migrator';
import { sourceMigrator as migrator, sourceFolder } from './source-migrator';
import { runSql } from './sql';

async function urlOf(open: typeof freshDatabase) {
  const { url, drop } = await open();
  onTestFinished(drop);
  return url;
}

test('the migrations add up to the schema', async () => {
  const drift = await migrator.drift(await urlOf(freshDatabase));
  expect(drift, 'Run `npm run migration:new -- NAME`').toBe('');
});

test('a field that no migration adds is seen as drift', async () => {
  const schema = await readSchema(sourceFolder);
  const altered = schema.replace('model User {', 'model User {\n  nickname String?');
  expect(await migrator.drift(await urlOf(freshDatabase), altered)).toMatch(
    /ALTER TABLE "User" ADD COLUMN\s+"nickname"/,
  );
});

test('two programs that migrate at once apply each migration once', async () => {
  const url = await urlOf(emptyDatabase);
  await Promise.all([migrator.migrate(url), migrator.migrate(url)]);
  const rows = await runSql(url, 'SELECT migration_name FROM _prisma_migrations ORDER BY 1');
  const names = (await migrator.history()).map(({ name }) => name);
  expect(rows.map((row) => row.migration_name)).toEqual(names);
});

test('a database that a newer program has migrated is refused', async () => {
  const older = (await migrator.history()).slice(0, -1);
  await expect(migrator.migrate(await urlOf(freshDatabase), older)).rejects.toThrow(
    /a newer Countersign has used it/,
  );
});

test('a database made by a migration that has since changed is refused', async () => {
  const edited = (await migrator.history()).map(({ name, sql }) => ({ name, sql: `${sql}--` }));
  await expect(migrator.migrate(await urlOf(freshDatabase), edited)).rejects.toThrow(
    /a different migration 0001_tables/,
  );
});

test('a migration that fails gives the reason and leaves nothing to mend', async () => {
  const url = await urlOf(emptyDatabase);
  const broken = [{ name: '0001_broken', sql: 'CREATE TABLE half (id int); DROP TABLE absent;' }];
  await expect(migrator.migrate(url, broken)).rejects.toThrow(/"absent" does not exist/);
  expect(await runSql(url, `SELECT to_regclass('half') AS half`)).toEqual([{ half: null }]);

  await migrator.migrate(url);
  expect(await runSql(url, 'SELECT id FROM "Goal"')).toEqual([]);
});
