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

export function openDatabase(url: string): Database {
  return new PrismaClient({
    adapter: new PrismaPg({ connectionString: url, max: 10, connectionTimeoutMillis: 10_000 }),
    transactionOptions: { maxWait: 20_000, timeout: 60_000 },
  });
}
