// Prisma's WebAssembly schema engine, in a process of its own because a panic in it never settles.
import '../wasm-flags';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import pg from 'pg';
import { engineAdapter } from './adapter';
import { fail } from './fail';
import type { EngineRequest, Migration } from './request';

const filters = { externalTables: [], externalEnums: [] };

async function loadEngine(pool: pg.Pool, schema: string): Promise<bindings.SchemaEngine> {
  const bindingsFile = createRequire(import.meta.url).resolve(
    '@prisma/schema-engine-wasm/schema_engine_bg',
  );
  const { instance } = await WebAssembly.instantiate(
    await readFile(bindingsFile.replace(/\.js$/, '.wasm')),
    { './schema_engine_bg.js': bindings },
  );
  bindings.__wbg_set_wasm(instance.exports);
  const start = instance.exports.__wbindgen_start;
  if (typeof start === 'function') start();
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: fail } });
  return bindings.SchemaEngine.new(
    { datamodels: [['schema.prisma', schema]] },
    () => {},
    bindMigrationAwareSqlAdapterFactory(engineAdapter(pool)),
  );
}

async function apply(engine: bindings.SchemaEngine, migrations: Migration[]): Promise<string> {
  const { appliedMigrationNames } = await engine.applyMigrations({
    filters,
    migrationsList: {
      baseDir: '.',
      shadowDbInitScript: '',
      lockfile: { path: 'migration_lock.toml', content: 'provider = "postgresql"\n' },
      migrationDirectories: migrations.map(({ name, sql }) => ({
        path: name,
        migrationFile: { path: 'migration.sql', content: { tag: 'ok', value: sql } },
      })),
    },
  });
  return appliedMigrationNames.join('\n');
}

async function diff(engine: bindings.SchemaEngine, schema: string): Promise<string> {
  const files = [{ path: 'schema.prisma', content: schema }];
  const { exitCode, stdout } = await engine.diff({
    script: true,
    exitCode: true,
    filters,
    from: { tag: 'schemaDatasource', files, configDir: '.' },
    to: { tag: 'schemaDatamodel', files },
  });
  if (exitCode === 0) return '';
  if (!stdout) throw new Error(`The comparison ended with code ${exitCode} and no script.`);
  return stdout;
}

async function answer(request: EngineRequest): Promise<string> {
  // One connection, kept open: the engine's advisory lock and our transaction belong to it.
  const pool = new pg.Pool({ connectionString: request.url, max: 1, idleTimeoutMillis: 0 });
  pool.on('error', fail);
  const engine = await loadEngine(pool, request.schema);
  if (request.action === 'diff') return diff(engine, request.schema);

  // Outside a transaction, a crash would leave a migration marked as failed, to be mended by hand.
  await pool.query('BEGIN');
  const applied = await apply(engine, request.migrations);
  await pool.query('COMMIT');
  return applied;
}

const output = await answer(JSON.parse(await text(process.stdin))).catch(fail);
// Exiting closes the connection, which frees the engine's lock.
process.stdout.write(output, () => process.exit(0));
