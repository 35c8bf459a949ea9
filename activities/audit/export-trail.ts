import type { Database } from '@countersign/prisma/client';
import type {
  AuditFilter,
  ExportFormat,
  ExportPiece,
  ExportRecord,
} from '@countersign/workflows/protocol/audit';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';
import { readPublicKey } from '../ledger/show-receipt';
import { parseJson } from '../ledger/verify-receipt';
import type { Caller } from '../people/actor';
import { csvOf, jsonLinesOf } from './export-text';
import { EVERYTHING, readBatch, type Selection, selectionFor } from './read-rows';

const receiptsAtOnce = 50;

const Place = z.int32().nonnegative();

/** Where an export has come to, and where it ends. It grants nothing: rights are checked anew. */
const Cursor = z.object({
  line: Place,
  row: Place,
  lastRow: Place,
  receipt: Place,
  lastReceipt: Place,
});
type Cursor = z.infer<typeof Cursor>;

interface Step {
  records: ExportRecord[];
  next: Cursor | null;
}

/** The next piece of an export. However long it takes, the whole is of the moment of the first. */
export async function exportTrail(
  caller: Caller,
  { format, cursor, ...filter }: AuditFilter & { format: ExportFormat; cursor?: string },
): Promise<ExportPiece> {
  const asked = selectionFor(caller.actor, filter);
  const unfiltered = !asked.projects && Object.values(filter).every((value) => !value);
  const complete = unfiltered && format === 'jsonl';
  const from = cursor === undefined ? null : readCursor(cursor);
  const { records, next } = from
    ? await goOn(caller.db, complete ? EVERYTHING : asked, from)
    : await begin(caller, filter, complete);
  const line = from?.line ?? 1;
  return {
    text: format === 'csv' ? csvOf(records) : jsonLinesOf(records, line),
    next: next && writeCursor({ ...next, line: line + records.length }),
  };
}

async function begin({ db, actor }: Caller, filter: AuditFilter, complete: boolean): Promise<Step> {
  const start: ExportRecord = {
    record: 'start',
    version: 1,
    installation: (await db.installation.findFirstOrThrow()).id,
    at: new Date().toISOString(),
    by: actor.person.email,
    filter,
    complete,
    publicKey: await readPublicKey(db),
  };
  return { records: [start], next: { line: 1, row: 0, receipt: 0, ...(await findEnd(db)) } };
}

/**
 * Positions are taken before their rows commit. The lock waits for the writers under way, so that
 * no row can turn up later below the last position, and a Receipt is in if its closing is.
 */
function findEnd(db: Database): Promise<Pick<Cursor, 'lastRow' | 'lastReceipt'>> {
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`SET LOCAL lock_timeout = '5s'`;
    await tx.$executeRaw`LOCK TABLE "LedgerEntry" IN SHARE MODE`;
    const rows = await tx.ledgerEntry.aggregate({ _max: { position: true } });
    const receipts = await tx.receipt.aggregate({ _max: { number: true } });
    return { lastRow: rows._max.position ?? 0, lastReceipt: receipts._max.number ?? 0 };
  });
}

async function goOn(db: Database, selection: Selection, from: Cursor): Promise<Step> {
  const { rows, reached } = await readBatch(db, selection, {
    after: from.row,
    through: from.lastRow,
  });
  if (reached !== null) {
    const records = rows.map(({ row }) => ({ record: 'row' as const, ...row }));
    return { records, next: { ...from, row: reached } };
  }
  const end: Step = { records: [{ record: 'end' }], next: null };
  if (selection !== EVERYTHING) return end;
  const receipts = await db.receipt.findMany({
    where: { number: { gt: from.receipt, lte: from.lastReceipt } },
    orderBy: { number: 'asc' },
    take: receiptsAtOnce,
  });
  const last = receipts.at(-1);
  if (!last) return end;
  return {
    records: receipts.map(({ number, envelope }) => ({
      record: 'receipt',
      number,
      envelope: parseJson(envelope),
    })),
    next: { ...from, receipt: last.number },
  };
}

function writeCursor(cursor: Cursor): string {
  return Buffer.from(JSON.stringify(cursor)).toString('base64url');
}

function readCursor(text: string): Cursor {
  const cursor = Cursor.safeParse(parseJson(Buffer.from(text, 'base64url').toString())).data;
  if (cursor) return cursor;
  const message =
    'That is no cursor of an export. Pass the `next` of the last answer, or none to start.';
  throw new CountersignError('invalid', message);
}
