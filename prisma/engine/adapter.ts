import { PrismaPg } from '@prisma/adapter-pg';
import {
  ColumnTypeEnum,
  type SqlDriverAdapter,
  type SqlMigrationAwareDriverAdapterFactory,
} from '@prisma/driver-adapter-utils';
import type pg from 'pg';
import { fail } from './fail';

const charOid = 18;
/** The stock adapter cannot read the catalog's `"char"` and `name[]`, so they pass as text. */
const readableOids: Record<number, number> = { [charOid]: 25, 1003: 1009 };

/** Prisma's PostgreSQL adapter, mended so that the schema engine can work through it. */
export function engineAdapter(pool: pg.Pool): SqlMigrationAwareDriverAdapterFactory {
  return {
    provider: 'postgres',
    adapterName: '@prisma/adapter-pg',
    connect: () => connect(pool),
    // The engine's shadow database has been seen to run against the real one.
    connectToShadowDb: () => Promise.reject(new Error('Use a scratch database, not a shadow.')),
  };
}

async function connect(pool: pg.Pool): Promise<SqlDriverAdapter> {
  const query = pool.query.bind(pool);
  const charColumns = new WeakMap<object, boolean[]>();
  Object.assign(pool, {
    async query(config: pg.QueryConfig, values?: unknown[]): Promise<pg.QueryResult> {
      const result = await query(config, values);
      charColumns.set(
        result.rows,
        result.fields.map((field) => field.dataTypeID === charOid),
      );
      for (const field of result.fields) {
        field.dataTypeID = readableOids[field.dataTypeID] ?? field.dataTypeID;
      }
      return result;
    },
  });

  const adapter = await new PrismaPg(pool).connect();
  const queryRaw = adapter.queryRaw.bind(adapter);
  adapter.queryRaw = async (sql) => {
    const result = await queryRaw(sql);
    const isChar = charColumns.get(result.rows) ?? [];
    const columnTypes = result.columnTypes.map((type, column) =>
      isChar[column] ? ColumnTypeEnum.Character : type,
    );
    return { ...result, columnTypes };
  };
  // The stock one splits at every ";", even in a function's body.
  adapter.executeScript = async (script) => {
    await query(script).catch((error: Error) => fail(`A migration failed: ${error.message}`));
  };
  return adapter;
}
