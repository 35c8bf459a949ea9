import type { Transaction } from '@countersign/prisma/client';
import type { AuditRow } from '@countersign/workflows/protocol/audit';
import { Closing, Findings as RoundFindings } from '@countersign/workflows/protocol/round';
import { RoundEvidence } from '@countersign/workflows/protocol/round-ledgers';
import { digestOf } from '../ledger/digest';
import { rowName } from './check-chains';
import { checkDecisions } from './check-decisions';
import { roundName } from './check-rounds';
import type { Findings } from './findings';

const mostListed = 1000;

export interface StoredRoundChecks {
  /** Give it every row, a batch at a time. */
  rows(rows: AuditRow[]): Promise<void>;
  finish(): Promise<void>;
}

/** What only a live database can show of Rounds: their table, and the content that entries name. */
export function checkStoredRounds(db: Transaction, findings: Findings): StoredRoundChecks {
  return {
    async rows(rows) {
      await checkEvidence(db, rows, findings);
      const closed = rows.flatMap((row) => {
        const closing = row.type === 'round.closed' && Closing.safeParse(row.data).data;
        return closing ? { ...row, closing } : [];
      });
      if (closed.length === 0) return;
      const where = { id: { in: closed.map(({ closing }) => closing.round) } };
      const rounds = await db.round.findMany({ where, omit: { state: true } });
      for (const { chain, content, closing } of closed) {
        const name = roundName(chain, closing);
        const round = rounds.find(({ id }) => id === closing.round);
        const agrees =
          round?.watchId === chain &&
          round.number === closing.number &&
          round.closing === content &&
          digestOfFindings(round.findings) === digestOfFindings(closing);
        if (!agrees) {
          const fate = round ? 'was changed in' : 'was removed from';
          findings.fail('closings', `${name} has a closing record, but ${fate} the database.`);
        }
        await checkDecisions(db, name, closing, findings);
      }
    },

    async finish() {
      // One Round of a Watch runs at a time, so only the latest may still be open.
      const unclosed = await db.$queryRaw<{ chain: string; round: string; number: number }[]>`
        SELECT "watchId" AS chain, id AS round, number FROM "Round" this
        WHERE NOT "dryRun" AND number IS NOT NULL
          AND (stage = 'closed' OR EXISTS (
            SELECT FROM "Round" WHERE "watchId" = this."watchId" AND number > this.number))
          AND NOT EXISTS (
            SELECT FROM "LedgerEntry" WHERE chain = this."watchId" AND key = 'round.closed/' || this.id)
        LIMIT ${mostListed}`;
      for (const round of unclosed) {
        findings.fail(
          'closings',
          `${roundName(round.chain, round)} is over, but has no closing record.`,
        );
      }
    },
  };
}

/** An entry names its rows by digest. That they are unchanged is the check of contents. */
async function checkEvidence(db: Transaction, rows: AuditRow[], findings: Findings): Promise<void> {
  const entries = rows.flatMap((row) => {
    const evidence = row.type === 'round.evidence' && RoundEvidence.safeParse(row.data).data;
    if (!evidence) return [];
    const chunks = evidence.collected.flatMap((each) => [...each.rows, ...each.unreadable]);
    return { row, digests: [...evidence.objects, ...chunks].map(({ digest }) => digest) };
  });
  if (entries.length === 0) return;
  const blobs = await db.$queryRaw<{ digest: string }[]>`
    SELECT digest FROM "Blob" WHERE digest = ANY(${entries.flatMap(({ digests }) => digests)})`;
  const stored = new Set(blobs.map(({ digest }) => digest));
  for (const { row, digests } of entries) {
    if (digests.every((digest) => stored.has(digest))) continue;
    findings.fail('ledgers', `${rowName(row)} names evidence that was removed.`);
  }
}

function digestOfFindings(value: unknown): string {
  return digestOf(RoundFindings.safeParse(value).data ?? {});
}
