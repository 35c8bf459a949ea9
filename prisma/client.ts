import './wasm-flags';
import { PrismaPg } from '@prisma/adapter-pg';
import { type Prisma, PrismaClient } from './generated/client';

export type Database = PrismaClient;

/** A transaction, or the database itself where one statement is all that is needed. */
export type Transaction = Prisma.TransactionClient;

export type {
  Delivery as DeliveryRow,
  Gate as GateRow,
  Goal as GoalRow,
  LedgerEntry as LedgerRow,
  Prisma,
  Turn as TurnRow,
} from './generated/client';

const mostPrepared = 400;
const mostPreparedArguments = 20;

export function openDatabase(url: string): Database {
  return new PrismaClient({
    adapter: new PrismaPg(
      {
        connectionString: url,
        max: 10,
        connectionTimeoutMillis: 10_000,
        idleTimeoutMillis: 60_000,
      },
      { statementNameGenerator: preparedNames() },
    ),
    transactionOptions: { maxWait: 20_000, timeout: 60_000 },
  });
}

/** PostgreSQL plans a named statement once for each connection, and keeps it, so few are named. */
function preparedNames(): (query: { sql: string; args: unknown[] }) => string {
  const names = new Map<string, string>();
  return ({ sql, args }) => {
    const isWorthIt = args.length > 0 && args.length <= mostPreparedArguments;
    if (isWorthIt && names.size < mostPrepared && !names.has(sql)) names.set(sql, `s${names.size}`);
    return names.get(sql) ?? '';
  };
}
