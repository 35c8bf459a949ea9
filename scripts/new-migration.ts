// Writes the SQL that takes the migrations so far to the schema, from a scratch database.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { sourceFolder, sourceMigrator } from '../prisma/source-migrator';
import { startScratchPostgres } from '../test/harness/scratch-postgres';

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { replace: { type: 'boolean' }, empty: { type: 'boolean' } },
});
const [name = ''] = positionals;
if (!/^[a-z][a-z0-9_]*$/.test(name)) {
  fail('Usage: npm run migration:new -- NAME [--replace] [--empty], with NAME in snake_case.');
}

const history = await sourceMigrator.history();
const position = values.replace
  ? history.findIndex((migration) => migration.name.replace(/^\d+_/, '') === name)
  : history.length;
if (position < 0) fail(`There is no migration named ${name} to replace.`);

const postgres = await startScratchPostgres();
try {
  await sourceMigrator.migrate(postgres.url, history.slice(0, position));
  const sql = await sourceMigrator.drift(postgres.url);
  if (sql || values.empty) {
    const folder = join(
      sourceFolder,
      'migrations',
      `${String(position + 1).padStart(4, '0')}_${name}`,
    );
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, 'migration.sql'), `${sql.trimEnd()}\n`);
    console.log(`Wrote ${join(folder, 'migration.sql')}`);
  } else {
    console.log('The migrations already match the schema. Add --empty to write your own SQL.');
  }
} finally {
  await postgres.stop();
}
