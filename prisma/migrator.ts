import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import type { EngineRequest, Migration } from './engine/request';
import { runSql } from './sql';

export interface Migrator {
  /** Every migration that this program holds, oldest first. */
  history(): Promise<Migration[]>;
  /** Applies what the database lacks of `history`, by default all of it. */
  migrate(url: string, history?: Migration[]): Promise<void>;
  /** The SQL that would bring the database to the schema. Empty if they agree. */
  drift(url: string, schema?: string): Promise<string>;
}

export interface MigratorFiles {
  /** Holds `schema/` and `migrations/`. */
  folder: string;
  /** The arguments that make Node run `engine/main`. */
  engineArguments: string[];
}

const engineTimeoutMs = 300_000;

export function createMigrator({ folder, engineArguments }: MigratorFiles): Migrator {
  async function runEngine(request: EngineRequest): Promise<string> {
    const result = await execa(process.execPath, engineArguments, {
      cwd: folder,
      input: JSON.stringify(request),
      timeout: engineTimeoutMs,
      killSignal: 'SIGKILL',
      reject: false,
    });
    if (!result.failed) return result.stdout;
    throw new Error(`Prisma's schema engine failed: ${result.stderr || result.shortMessage}`);
  }

  async function history(): Promise<Migration[]> {
    const entries = await readdir(join(folder, 'migrations'), { withFileTypes: true });
    const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
    return Promise.all(
      names.sort().map(async (name) => ({
        name,
        sql: await readFile(join(folder, 'migrations', name, 'migration.sql'), 'utf8'),
      })),
    );
  }

  return {
    history,
    async migrate(url, wanted) {
      const migrations = wanted ?? (await history());
      const applied = await appliedMigrations(url);
      refuseOtherHistory(applied, migrations);
      if (migrations.every(({ name }) => applied.some((row) => row.name === name))) return;
      await runEngine({ action: 'apply', url, schema: await readSchema(folder), migrations });
    },
    async drift(url, schema) {
      return runEngine({ action: 'diff', url, schema: schema ?? (await readSchema(folder)) });
    },
  };
}

type Applied = { name: string; checksum: string };

async function appliedMigrations(url: string): Promise<Applied[]> {
  const tables = await runSql(url, `SELECT 1 WHERE to_regclass('_prisma_migrations') IS NOT NULL`);
  if (tables.length === 0) return [];
  return runSql<Applied>(
    url,
    `SELECT migration_name AS name, checksum FROM _prisma_migrations
     WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL ORDER BY name`,
  );
}

function refuseOtherHistory(applied: Applied[], migrations: Migration[]): void {
  for (const { name, checksum } of applied) {
    const ours = migrations.find((migration) => migration.name === name);
    if (!ours) {
      throw new Error(
        `The database holds the migration ${name}, so a newer Countersign has used it. ` +
          'Upgrade this one, or restore a backup from before that upgrade.',
      );
    }
    if (createHash('sha256').update(ours.sql).digest('hex') !== checksum) {
      throw new Error(
        `The database was made with a different migration ${name} from this program's. ` +
          'Run the build that made it, or start with an empty data folder or database.',
      );
    }
  }
}

/** The schema's files, one for each concern, as one text. */
export async function readSchema(folder: string): Promise<string> {
  const names = (await readdir(join(folder, 'schema'))).sort();
  const parts = names.map((name) => readFile(join(folder, 'schema', name), 'utf8'));
  return (await Promise.all(parts)).join('\n');
}
